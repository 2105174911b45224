//! Takes apart a call with splats or keywords, when the lengths and the names are known.

use fourtrack_runtime::ir::Passing;
use fourtrack_runtime::primitives::merge_by_name;
use fourtrack_runtime::types::TypeName;
use fourtrack_runtime::{IntegerFormat, Runtime, Type};

use super::Lattice;
use super::primitives::named_tuple;

/// An operand of the call, or one of its items.
#[derive(Clone, Copy)]
pub(crate) struct SpreadItem {
    pub operand: usize,
    pub item: Option<usize>,
}

/// The plain call that a spreading one comes to.
#[derive(Clone)]
pub(crate) struct Spread {
    pub positional: Vec<SpreadItem>,
    /// The type of the named tuple that holds the keywords, and its items.
    pub keywords: Option<(Type, Vec<SpreadItem>)>,
    pub context: Option<SpreadItem>,
    /// What the plain call runs, once inference has found that.
    pub resolution: Option<super::Resolution>,
}

/// The plain call, and what is known about its arguments.
pub(super) fn spread(rt: &Runtime, args: &[Lattice], passing: &[Passing]) -> Option<(Spread, Vec<Lattice>)> {
    let mut positional = Vec::new();
    let mut named = Vec::new();
    let mut context = None;
    for (operand, (arg, &passing)) in args.iter().zip(passing).enumerate() {
        let whole = (SpreadItem { operand, item: None }, arg.clone());
        let items = || Some((0..).map(|item| SpreadItem { operand, item: Some(item) }).zip(arg.items(rt)?));
        match (passing, rt.types.name_of(arg.ty())) {
            (Passing::Plain, Some(TypeName::CONTEXT)) => context = Some(whole),
            (Passing::Plain, _) => positional.push(whole),
            (Passing::Splat, Some(TypeName::TUPLE)) => positional.extend(items()?),
            // A number is its own only item.
            (Passing::Splat, _) if IntegerFormat::of(arg.ty()).is_some() || arg.ty() == Type::FLOAT64 => {
                positional.push(whole);
            }
            (Passing::Keyword(name), _) => named.push((name, whole)),
            (Passing::KeywordSplat, Some(TypeName::NAMED_TUPLE)) => {
                named.extend(rt.types.field_names(arg.leaf(rt)?).iter().copied().zip(items()?));
            }
            (Passing::Splat | Passing::KeywordSplat, _) => return None,
        }
    }
    let (positional, mut known): (Vec<SpreadItem>, Vec<Lattice>) = positional.into_iter().unzip();
    let mut keywords = None;
    if !named.is_empty() {
        let (names, values) = merge_by_name(named.into_iter());
        let (sources, values): (Vec<SpreadItem>, Vec<Lattice>) = values.into_iter().unzip();
        let tuple = named_tuple(rt, &names, &values)?;
        keywords = Some((tuple.ty(), sources));
        known.push(Lattice::aggregate(rt, rt.types.instance(TypeName::KEYWORDS, &[tuple.ty()]), &[tuple]));
    }
    let (context, last) = context.unzip();
    known.extend(last);
    Some((Spread { positional, keywords, context, resolution: None }, known))
}
