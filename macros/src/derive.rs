//! `#[derive(HostType)]`: the conversions, the fields, the operators, and the visit of the handles that a value owns.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Field, Fields, PathArguments, PathSegment, Result, Visibility};

use crate::attributes::Options;

pub fn expand(input: &DeriveInput) -> Result<TokenStream> {
    if !input.generics.params.is_empty() {
        return Err(Error::new(
            input.generics.span(),
            "a `HostType` cannot be generic; wrap one instance of it in a new type",
        ));
    }
    let ty = &input.ident;
    let options = Options::read(&input.attrs, &["name", "operators", "owned_bytes"])?;
    let name = options.name.unwrap_or_else(|| ty.unraw().to_string());
    let doc = options.doc;
    let (fields, visits) = match &input.data {
        Data::Struct(data) => {
            (data.fields.iter().map(accessors).collect::<Result<_>>()?, visit(quote!(Self), &data.fields))
        }
        Data::Enum(data) => {
            let visits =
                data.variants.iter().map(|syn::Variant { ident, fields, .. }| visit(quote!(Self::#ident), fields));
            (TokenStream::new(), visits.collect())
        }
        Data::Union(_) => return Err(Error::new(ty.span(), "a `HostType` must be a struct or an enum")),
    };
    let operators = options.operators.iter().map(operator).collect::<Result<TokenStream>>()?;
    let owned_bytes = options.owned_bytes.map(|function| {
        quote!(const OWNED_BYTES: ::std::option::Option<fn(&Self) -> usize> = ::std::option::Option::Some(#function);)
    });
    Ok(quote! {
        const _: () = {
            use ::fourtrack::__derive::{Bridge, Description, Holds, HoldsNothing as _, NoMethods as _, Outcome, Probe, Raw, Type, Typed};
            use ::std::{clone::Clone, result::Result::Ok};

            impl ::fourtrack::HostType for #ty {
                const NAME: &'static str = #name;
                const DOC: &'static str = #doc;
                #owned_bytes

                fn describe(description: &mut Description) -> Outcome<()> {
                    #fields
                    #operators
                    Self::__fourtrack_methods(description)
                }
            }

            impl Typed for #ty {
                fn script_type(bridge: Bridge) -> Outcome<Type> {
                    bridge.host_type::<Self>()
                }
            }

            impl ::fourtrack::IntoValue for #ty {
                fn into_raw<'call>(self, bridge: Bridge<'call>) -> Outcome<Raw> where Self: 'call {
                    bridge.own(self)
                }
            }

            // The lifetime keeps the compiler from refusing the bound for a type that isn't `Clone`.
            impl ::fourtrack::FromValue for #ty where for<'any> #ty: Clone {
                fn from_raw(bridge: Bridge, raw: Raw) -> Outcome<Self> {
                    Ok(Clone::clone(&*bridge.borrow::<Self>(raw)?))
                }
            }

            impl Holds for #ty {
                #[allow(unused_variables)]
                fn visit_values(&self, visit: &mut dyn FnMut(&::fourtrack::Value)) {
                    match *self { #visits }
                }
            }
        };
    })
}

fn accessors(field: &Field) -> Result<TokenStream> {
    let options = Options::read(&field.attrs, &["name", "skip", "readonly"])?;
    let ty = &field.ty;
    let is_shown =
        !options.skip && (options.readonly || options.name.is_some() || !matches!(field.vis, Visibility::Inherited));
    let Some(member) = field.ident.as_ref().filter(|_| is_shown) else { return Ok(TokenStream::new()) };
    let name = options.name.unwrap_or_else(|| member.unraw().to_string());
    let description = format_ident!("description");
    let getter =
        quote_spanned!(ty.span()=> #description.getter(#name, |this: &Self| <#ty as Clone>::clone(&this.#member))?;);
    let setter = quote_spanned!(ty.span()=> #description.setter(|this: &mut Self, value: #ty| this.#member = value)?;);
    Ok(if options.readonly { getter } else { quote!(#getter #setter) })
}

/// The arm of a `match` that visits these fields.
fn visit(path: TokenStream, fields: &Fields) -> TokenStream {
    let members = fields.members();
    let names = (0..fields.len()).map(|index| format_ident!("field{index}")).collect::<Vec<_>>();
    quote!(#path { #(#members: ref #names),* } => { #(Probe(#names).visit(visit);)* })
}

fn operator(name: &PathSegment) -> Result<TokenStream> {
    let operand = match &name.arguments {
        PathArguments::AngleBracketed(arguments) => arguments.args.first().map(|ty| quote!(#ty)),
        _ => None,
    };
    let operand = operand.unwrap_or(quote!(Self));
    let add = |name: &str, function: TokenStream| quote!(description.function(::std::option::Option::Some(#name), "", &[], #function)?;);
    let binary = |sign: TokenStream| add(&sign.to_string(), quote!(|left: Self, right: #operand| left #sign right));
    let comparison = |name: &str, sign: TokenStream| add(name, quote!(|left: &Self, right: &Self| left #sign right));
    Ok(match name.ident.to_string().as_str() {
        "Add" => binary(quote!(+)),
        "Sub" => binary(quote!(-)),
        "Mul" => binary(quote!(*)),
        "Div" => binary(quote!(/)),
        "Rem" => binary(quote!(%)),
        "Neg" => add("-", quote!(|value: Self| -value)),
        "PartialEq" => comparison("==", quote!(==)),
        "PartialOrd" => {
            [comparison("<", quote!(<)), comparison("<=", quote!(<=)), comparison("Base.isless", quote!(<))]
                .into_iter()
                .collect()
        }
        "Hash" => add(
            "Base.hash",
            quote! {
                |value: &Self, seed: u64| ::std::hash::BuildHasher::hash_one(&::std::hash::BuildHasherDefault::<::std::hash::DefaultHasher>::new(), (value, seed))
            },
        ),
        "Display" => quote!(description.text(|value: &Self| ::std::string::ToString::to_string(value))?;),
        _ => {
            return Err(Error::new(
                name.span(),
                "the operators are `Add`, `Sub`, `Mul`, `Div`, `Rem`, `Neg`, `PartialEq`, `PartialOrd`, `Hash` and `Display`",
            ));
        }
    })
}
