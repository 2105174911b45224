//! `#[derive(HostType)]`: the conversions of a type, and its definition.
//!
//! The code that the other modules write for it has the variables `definition` and `members`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Result, parse_quote};

use crate::attributes::Options;
use crate::{enums, holds, operators, structs};

pub fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let ident = &input.ident;
    // An import could hide a type of the host.
    let internal = quote!(::fourtrack::__derive);
    let allowed = ["name", "plain", "fieldwise", "variants", "operators", "foreign", "id", "owned_bytes"];
    let options = Options::read(&input.attrs, &allowed)?;
    let is_generic = !input.generics.params.is_empty();
    if let Some(lifetime) = input.generics.lifetimes().next() {
        return Err(Error::new(lifetime.span(), "a `HostType` cannot borrow; lend a reference to one that doesn't"));
    }
    let name = match options.name.clone() {
        Some(_) if is_generic => {
            return Err(Error::new(ident.span(), "the instances of a generic type cannot share a name"));
        }
        None if is_generic => quote!(#internal::short_type_name::<Self>()),
        name => {
            let name = name.unwrap_or_else(|| ident.unraw().to_string());
            quote!(::std::borrow::ToOwned::to_owned(#name))
        }
    };
    let Parts { form, members, shown_types } = match &input.data {
        Data::Struct(_) if options.variants => return Err(Error::new(ident.span(), "only an enum has `variants`")),
        Data::Struct(data) => structs::expand(&data.fields, &options)?,
        Data::Enum(data) => enums::expand(data, &options)?,
        Data::Union(_) => return Err(Error::new(ident.span(), "a `HostType` must be a struct or an enum")),
    };
    let operators = options.operators.iter().map(operators::expand).collect::<Result<TokenStream>>()?;
    let owned_bytes = options.owned_bytes.iter();
    let id = options.id.iter();
    let fieldwise = options.fieldwise.then(|| quote!(definition.set_fieldwise();));
    let copy =
        (!options.plain).then(|| quote!(#internal::Cloned::<Self>(::std::marker::PhantomData).add_copy(members);));
    let methods =
        if is_generic { quote!(<Self as #internal::Methods>::add_to) } else { quote!(Self::__fourtrack_methods) };
    let doc = &options.doc;

    let mut generics = input.generics.clone();
    let bounds = &mut generics.make_where_clause().predicates;
    if is_generic {
        bounds.push(parse_quote!(Self: #internal::Methods + ::std::marker::Send + 'static));
        let has_parameter =
            |ty: &&syn::Type| input.generics.type_params().any(|param| mentions(quote!(#ty), &param.ident));
        for ty in shown_types.iter().filter(has_parameter) {
            bounds.push(parse_quote!(#ty: ::fourtrack::IntoValue + ::fourtrack::FromValue + Clone));
        }
    }
    let bounds: Vec<_> = bounds.iter().cloned().collect();
    let (params, arguments, _) = generics.split_for_impl();
    let ty = quote!(#ident #arguments);
    let header = |name: TokenStream| quote!(impl #params #name for #ty where #(#bounds,)*);
    let [host_type, into_value, from_value] =
        [quote!(::fourtrack::HostType), quote!(::fourtrack::IntoValue), quote!(::fourtrack::FromValue)].map(header);
    let knows = options.foreign.iter().map(|foreign| header(quote!(#internal::Knows<#foreign>)));
    let holds = holds::expand(input)?;
    Ok(quote! {
        #holds

        const _: () = {
            use ::fourtrack::__derive::{NoMethods as _, NotCloned as _};
            use ::std::{clone::Clone, option::Option::Some, result::Result::Ok};

            #(#knows {})*

            #host_type {
                fn name() -> ::std::string::String {
                    #name
                }

                fn definition() -> ::std::option::Option<#internal::Definition<Self>> {
                    let mut definition = #internal::Definition::<Self>::new(<Self as ::fourtrack::HostType>::name(), #doc);
                    #(definition.set_owned_bytes(#owned_bytes);)*
                    #(definition.set_id(#id);)*
                    #form
                    #fieldwise
                    let members = &mut definition.members;
                    #copy
                    #members
                    #operators
                    #methods(members);
                    Some(definition)
                }
            }

            #into_value {
                fn script_type(bridge: #internal::Bridge) -> #internal::Outcome<#internal::Type> {
                    bridge.host_type::<Self>()
                }

                fn into_raw<'call>(self, bridge: #internal::Bridge<'call>) -> #internal::Outcome<#internal::Raw>
                where
                    Self: 'call,
                {
                    bridge.own(self)
                }
            }

            // The lifetime keeps the compiler from refusing the bound for a type that isn't `Clone`.
            #from_value for<'any> #ty: Clone {
                fn exact_type(bridge: #internal::Bridge) -> #internal::Outcome<#internal::Type> {
                    bridge.host_type::<Self>()
                }

                fn from_raw(bridge: #internal::Bridge, raw: #internal::Raw) -> #internal::Outcome<Self> {
                    Ok(Clone::clone(&*bridge.borrow::<Self>(raw)?))
                }
            }
        };
    })
}

/// What the fields or the variants of a type add to its definition.
#[derive(Default)]
pub struct Parts {
    /// Statements that use `definition`.
    pub form: TokenStream,
    /// Statements that use `members`.
    pub members: TokenStream,
    /// The types that have to convert.
    pub shown_types: Vec<syn::Type>,
}

fn mentions(tokens: TokenStream, name: &syn::Ident) -> bool {
    tokens.into_iter().any(|token| match token {
        proc_macro2::TokenTree::Group(group) => mentions(group.stream(), name),
        proc_macro2::TokenTree::Ident(ident) => ident == *name,
        _ => false,
    })
}

/// Calls a method of `members` whose last argument is a host function. An error about that one points at `place`.
pub fn add_member(place: &impl Spanned, method: &str, arguments: TokenStream, function: TokenStream) -> TokenStream {
    let members = format_ident!("members");
    let method = format_ident!("{method}");
    quote_spanned!(place.span()=> #members.#method(#arguments, ::fourtrack::__derive::Native::of::<Self, _, _>(#function));)
}
