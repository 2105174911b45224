//! Laws that the relations obey on seeded random types.

use super::world::World;
use crate::types::Type;

const LEAVES: &[&str] = &["Int", "Bool", "Float64", "Nothing", "Dog", "Crate"];
const ABSTRACT: &[&str] = &["Any", "Real", "Integer", "Animal", "Vector", "Source", "Tuple"];

/// A xorshift generator of types as text.
struct Generator(u64);

impl Generator {
    fn below(&mut self, limit: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 11) as usize % limit
    }

    fn one_of(&mut self, choices: &[&str]) -> String {
        choices[self.below(choices.len())].into()
    }

    /// Fills each `_` of a random form.
    fn fill(&mut self, forms: &[&str], part: impl Fn(&mut Self) -> String) -> String {
        self.one_of(forms).chars().map(|c| if c == '_' { part(self) } else { c.into() }).collect()
    }

    fn leaf(&mut self, depth: u32) -> String {
        match depth {
            0 => self.one_of(LEAVES),
            _ => self
                .fill(&["_", "_", "Vector{_}", "Cell{_}", "Rows{_}", "Tuple{_}", "Tuple{_,_}"], |g| g.leaf(depth - 1)),
        }
    }

    fn ty(&mut self, depth: u32) -> String {
        const FORMS: &[&str] = &[
            "_",
            "_",
            "Vector{_}",
            "AbstractVector{<:_}",
            "Source{<:_}",
            "Cell{>:_}",
            "Union{_,_}",
            "Tuple{_}",
            "Tuple{_,_}",
            "Tuple{Vararg{_}}",
            "(Tuple{T,T} where {T<:_})",
            "(Tuple{Vector{T},T} where {T<:_})",
        ];
        match depth {
            0 => self.one_of(&[LEAVES, ABSTRACT].concat()),
            _ => self.fill(FORMS, |g| g.ty(depth - 1)),
        }
    }
}

/// Some leaf types, and some types of any form.
fn samples(world: &World) -> (Vec<Type>, Vec<Type>) {
    let mut generator = Generator(0x5eed_1234_abcd_0001);
    let leaves = (0..60).map(|_| world.ty(&generator.leaf(2))).collect();
    (leaves, (0..120).map(|_| world.ty(&generator.ty(2))).collect())
}

fn pairs(types: &[Type]) -> impl Iterator<Item = (Type, Type)> {
    types.iter().flat_map(|&a| types.iter().map(move |&b| (a, b)))
}

#[test]
fn subtyping_is_reflexive_under_renaming() {
    let world = World::new();
    let mut generator = Generator(7);
    for _ in 0..300 {
        let text = generator.ty(3);
        let renamed = text.replace("{T,", "{S,").replace("T}", "S}").replace("{T<:", "{S<:");
        assert!(world.types.is_equal(world.ty(&text), world.ty(&renamed)), "{text}");
    }
}

#[test]
fn subtyping_is_transitive() {
    let world = World::new();
    let (leaves, others) = samples(&world);
    let all = [leaves, others].concat();
    for (a, b) in pairs(&all).filter(|&(a, b)| world.types.is_subtype(a, b)) {
        for &c in all.iter().filter(|&&c| world.types.is_subtype(b, c)) {
            assert!(world.types.is_subtype(a, c), "{:?}", [a, b, c].map(|ty| world.show(ty)));
        }
    }
}

#[test]
fn matching_agrees_with_subtyping() {
    let world = World::new();
    let types = &world.types;
    let (leaves, others) = samples(&world);
    for &ty in &others {
        let (vars, body) = types.open(ty);
        let signature = types.signature(&vars, &[body]);
        for &leaf in &leaves {
            let matches = types.match_signature(&[leaf], signature).is_some();
            assert_eq!(matches, types.is_subtype(leaf, ty), "{:?}", [leaf, ty].map(|ty| world.show(ty)));
        }
    }
}

#[test]
fn lattice_operations_lose_no_values() {
    let world = World::new();
    let types = &world.types;
    let (leaves, others) = samples(&world);
    for (a, b) in pairs(&others) {
        let shown = || [a, b].map(|ty| world.show(ty));
        let narrowed = types.narrow(a, b);
        let rest = types.subtract(a, b);
        let union = types.union(&[a, b]);
        assert!(types.is_subtype(narrowed, a) && types.is_subtype(rest, a), "{:?}", shown());
        for &leaf in leaves.iter().filter(|&&leaf| types.is_subtype(leaf, a)) {
            let part = if types.is_subtype(leaf, b) { narrowed } else { rest };
            for wider in [part, union, types.typejoin(a, b)] {
                assert!(types.is_subtype(leaf, wider), "{:?} lost {}", shown(), world.show(leaf));
            }
        }
    }
}

#[test]
fn an_intersection_holds_the_values_of_both() {
    let world = World::new();
    let types = &world.types;
    let (leaves, others) = samples(&world);
    for (a, b) in pairs(&others) {
        let common = types.intersect(a, b);
        for &leaf in leaves.iter().filter(|&&leaf| types.is_subtype(leaf, a) && types.is_subtype(leaf, b)) {
            assert!(types.is_subtype(leaf, common), "{:?}", [a, b, common, leaf].map(|ty| world.show(ty)));
        }
    }
}

#[test]
fn equal_parameters_make_one_type() {
    let world = World::new();
    let cell = |ty| world.types.apply(world.ty("Cell"), &[ty]);
    for (a, b) in pairs(&samples(&world).1) {
        assert_eq!(cell(a) == cell(b), world.types.is_equal(a, b), "{:?}", [a, b].map(|ty| world.show(ty)));
    }
}

#[test]
fn no_two_signatures_beat_each_other() {
    let world = World::new();
    let types = &world.types;
    for (a, b) in pairs(&samples(&world).1) {
        let a = types.signature(&[], &[a]);
        let b = types.signature(&[], &[b]);
        assert!(
            !(types.is_more_specific(a, b) && types.is_more_specific(b, a)),
            "{:?}",
            [a, b].map(|ty| world.show(ty))
        );
    }
}
