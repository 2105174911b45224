// The build imports a script as its text.
declare module "*.jl" {
  const text: string;
  export default text;
}
