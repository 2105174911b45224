//! What scripts get of a struct's fields.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Field, Fields, GenericArgument, Member, PathArguments, Result, Type, Visibility};

use crate::attributes::Options;
use crate::derive::{Parts, add_member};

pub fn expand(fields: &Fields, options: &Options) -> Result<Parts> {
    let mut parts = Parts::default();
    if options.plain {
        return Ok(Parts {
            form: plain(fields)?,
            shown_types: fields.iter().map(|it| it.ty.clone()).collect(),
            ..parts
        });
    }
    for field in fields {
        add_accessors(field, &mut parts)?;
    }
    Ok(parts)
}

/// The name that scripts have for a field, unless the host gives another.
pub fn field_name(member: &Member) -> String {
    match member {
        Member::Named(ident) => ident.unraw().to_string(),
        Member::Unnamed(index) => format!("_{}", index.index + 1),
    }
}

fn plain(fields: &Fields) -> Result<TokenStream> {
    let members: Vec<Member> = fields.members().collect();
    let name = |(field, member): (&Field, &Member)| {
        Ok(Options::read(&field.attrs, &["name"])?.name.unwrap_or_else(|| field_name(member)))
    };
    let names = fields.iter().zip(&members).map(name).collect::<Result<Vec<_>>>()?;
    let types: Vec<&Type> = fields.iter().map(|field| &field.ty).collect();
    let indices = 0..members.len();
    let convert = quote!(::fourtrack::__derive::PlainFields::<Self>);
    Ok(quote! {
        fn a_plain_type_is_copy<T: ::std::marker::Copy>() {}
        a_plain_type_is_copy::<Self>();
        definition.set_fields(
            [#((#names, #convert::ty::<#types, _>)),*],
            |_bridge, _this| Ok([#(#convert::write(_bridge, _this.#members)?),*]),
            |_bridge, _raw| Ok(Self { #(#members: #convert::read::<#types, _>(_bridge, _raw, #indices)?),* }),
        );
    })
}

fn add_accessors(field: &Field, parts: &mut Parts) -> Result<()> {
    let options = Options::read(&field.attrs, &["name", "skip", "readonly"])?;
    let ty = &field.ty;
    let is_shown =
        !options.skip && (options.readonly || options.name.is_some() || !matches!(field.vis, Visibility::Inherited));
    let Some(member) = field.ident.as_ref().filter(|_| is_shown) else { return Ok(()) };
    let name = options.name.unwrap_or_else(|| member.unraw().to_string());
    parts.shown_types.push(ty.clone());
    let getter = quote_spanned!(ty.span()=> |this: &Self| <#ty as Clone>::clone(&this.#member));
    parts.members.extend(add_member(ty, "getter", quote!(#name), getter));
    if options.readonly {
        return Ok(());
    }
    let setter = quote_spanned!(ty.span()=> |this: &mut Self, value: #ty| this.#member = value);
    parts.members.extend(add_member(ty, "setter", quote!(#name), setter));
    let (shown, accessors) = item_accessors(ty, &quote!(this.#member));
    parts.shown_types.extend(shown.into_iter().cloned());
    for (function, accessor) in accessors {
        parts.members.extend(add_member(ty, "item_accessor", quote!(#name, #function), accessor));
    }
    Ok(())
}

/// The types of the keys and the items of a vector or a map, and the library's functions that work on one item.
fn item_accessors<'a>(ty: &'a Type, field: &TokenStream) -> (Vec<&'a Type>, Vec<(&'static str, TokenStream)>) {
    let Type::Path(path) = ty else { return Default::default() };
    let Some(last) = path.path.segments.last() else { return Default::default() };
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return Default::default() };
    let types = arguments.args.iter().filter_map(|it| if let GenericArgument::Type(ty) = it { Some(ty) } else { None });
    let gone = quote!("the host's collection no longer has this item");
    match (&*last.ident.to_string(), &types.collect::<Vec<_>>()[..]) {
        ("Vec", &[item]) => {
            let get = quote!(|this: &Self, at: usize| #field.get(at.wrapping_sub(1)).cloned().ok_or(#gone));
            let set = quote!(|this: &mut Self, at: usize, item: #item| {
                #field.get_mut(at.wrapping_sub(1)).map(|place| *place = item).ok_or(#gone)
            });
            let push = quote!(|this: &mut Self, item: #item| #field.push(item));
            (vec![item], vec![("host_item", get), ("set_host_item!", set), ("push_host_item!", push)])
        }
        ("HashMap" | "BTreeMap", &[key, item, ..]) => {
            let get = quote!(|this: &Self, key: #key| #field.get(&key).cloned().ok_or(#gone));
            let set = quote!(|this: &mut Self, key: #key, item: #item| ::std::mem::drop(#field.insert(key, item)));
            (vec![key, item], vec![("host_item", get), ("set_host_item!", set)])
        }
        _ => Default::default(),
    }
}
