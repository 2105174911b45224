//! `#[derive(Holds)]`: the visit of the handles that a value owns.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Error, Fields, Result};

pub fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let ty = &input.ident;
    let visits = match &input.data {
        Data::Struct(data) => visit(quote!(Self), &data.fields),
        Data::Enum(data) => {
            data.variants.iter().map(|syn::Variant { ident, fields, .. }| visit(quote!(Self::#ident), fields)).collect()
        }
        Data::Union(_) => return Err(Error::new(ty.span(), "the collector cannot look into a union")),
    };
    let (params, arguments, bounds) = input.generics.split_for_impl();
    Ok(quote! {
        impl #params ::fourtrack::Holds for #ty #arguments #bounds {
            #[allow(unused_variables, unused_imports)]
            fn visit_values(&self, visit: &mut dyn FnMut(&::fourtrack::Value)) {
                use ::fourtrack::__derive::{HoldsNothing as _, Probe};
                match *self { #visits }
            }
        }
    })
}

/// The arm of a `match` that visits these fields.
fn visit(path: TokenStream, fields: &Fields) -> TokenStream {
    let members = fields.members();
    let names = (0..fields.len()).map(|index| format_ident!("field{index}")).collect::<Vec<_>>();
    quote!(#path { #(#members: ref #names),* } => { #(Probe(#names).visit(visit);)* })
}
