// Builds the playground into `dist`, which any server of static files can serve. With `--serve`, it then does so.

import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { context, type Metafile } from "esbuild";

const { values: options } = parseArgs({
  options: { serve: { type: "boolean" }, profile: { type: "string", default: "web" } },
});

/** Gives the path of the module. */
function buildEngine(): string {
  const command = "build --locked -p fourtrack-playground --target wasm32-unknown-unknown";
  const args = [...command.split(" "), "--profile", options.profile, "--message-format=json-render-diagnostics"];
  const log = execFileSync("cargo", args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
  const messages: { filenames?: string[] }[] = JSON.parse(`[${log.trim().replaceAll("\n", ",")}]`);
  const path = messages.flatMap(({ filenames }) => filenames ?? []).find((name) => name.endsWith(".wasm"));
  if (!path) throw new Error("Cargo has made no WebAssembly module");
  return path;
}

/** The licences of the bundled packages ask to be passed on with them. */
function licences({ inputs }: Metafile): string {
  const packages = new Set(
    Object.keys(inputs).flatMap((path) => path.match(/^node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []),
  );
  const texts = [...packages].sort().flatMap((folder) => {
    const files = readdirSync(folder).filter((name) => /^licen[cs]e/i.test(name));
    return files.map((name) => `${folder.replace("node_modules/", "")}\n\n${readFileSync(join(folder, name), "utf8")}`);
  });
  return texts.join("\n\n");
}

const engine = buildEngine();
const bundler = await context({
  entryPoints: ["src/index.html", "src/main.ts", "src/style.css", "src/worker.ts"],
  loader: { ".html": "copy", ".jl": "text" },
  outdir: "dist",
  bundle: true,
  minify: true,
  metafile: true,
});
const { metafile } = await bundler.rebuild();
writeFileSync("dist/licences.txt", licences(metafile));
copyFileSync(engine, "dist/engine.wasm");

if (options.serve) {
  const { port } = await bundler.serve({ host: "127.0.0.1", servedir: "dist" });
  console.log(`The playground is at http://127.0.0.1:${port}`);
} else {
  await bundler.dispose();
}
