//! How machine code holds a value in registers, and how Rust reads and writes those registers once they have been
//! stored, one to a word.

use fourtrack_runtime::{Layout, Member, Runtime, Scalar, Storage, Type, Value};
use smallvec::{SmallVec, smallvec};

use crate::infer::Lattice;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) enum Repr {
    /// There is no value.
    Never,
    Const(Value),
    /// One register, which extended with zeros is the payload.
    Scalar(Type, Scalar),
    /// An inline value, with a register for each of its several scalars.
    Struct(Type),
    /// The type word and the payload.
    Tagged,
    /// A small union with members too wide for a payload: the type word, and so many words for the member's bytes.
    Split(Type, u32),
}

pub(super) type Kinds = SmallVec<[Scalar; 4]>;

pub(super) fn width(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::I8 => 1,
        Scalar::I16 => 2,
        Scalar::I32 | Scalar::F32 => 4,
        Scalar::I64 | Scalar::F64 | Scalar::Pointer => 8,
    }
}

/// An inline value that must be copied to the heap to fit a payload.
pub(super) fn is_wide(layout: &Layout) -> bool {
    layout.storage == Storage::Inline && !layout.fits_payload()
}

impl Repr {
    pub fn of(rt: &Runtime, known: &Lattice) -> Repr {
        match (known.as_const(), known.leaves(rt).as_deref()) {
            (Some(value), _) => Repr::Const(value),
            (_, Some([])) => Repr::Never,
            (_, Some(&[leaf])) => Repr::of_leaf(rt, leaf),
            (_, Some(leaves)) => {
                let wide = leaves.iter().map(|&ty| rt.layout(ty)).filter(|layout| is_wide(layout));
                wide.map(|layout| layout.size.div_ceil(8))
                    .max()
                    .map_or(Repr::Tagged, |words| Repr::Split(known.ty(), words))
            }
            (_, None) => Repr::Tagged,
        }
    }

    pub fn of_leaf(rt: &Runtime, ty: Type) -> Repr {
        match (rt.layout(ty).storage, &rt.layout(ty).scalars[..]) {
            (Storage::Inline, []) => Repr::Const(rt.singleton(ty).expect("it has no data")),
            (Storage::Inline, &[(_, scalar)]) => Repr::Scalar(ty, scalar),
            (Storage::Inline, _) => Repr::Struct(ty),
            _ => Repr::Scalar(ty, Scalar::Pointer),
        }
    }

    /// How a field or an element is held as it comes from memory.
    pub fn of_member(rt: &Runtime, member: &Member) -> Repr {
        if member.storage == Storage::Dynamic { Repr::Tagged } else { Repr::of_leaf(rt, member.ty) }
    }

    /// The type word, if it takes no register.
    pub fn leaf(self) -> Option<Type> {
        match self {
            Repr::Const(value) => Some(value.ty()),
            Repr::Scalar(ty, _) | Repr::Struct(ty) => Some(ty),
            Repr::Never | Repr::Tagged | Repr::Split(..) => None,
        }
    }

    /// The registers, with the offsets at which they lie in memory.
    pub fn pieces(self, rt: &Runtime) -> SmallVec<[(u32, Scalar); 4]> {
        let tagged = |words: u32| {
            [(0, Scalar::I32)].into_iter().chain((1..=words).map(|word| (8 * word, Scalar::I64))).collect()
        };
        match self {
            Repr::Never | Repr::Const(_) => SmallVec::new(),
            Repr::Scalar(_, scalar) => smallvec![(0, scalar)],
            Repr::Struct(ty) => rt.layout(ty).scalars[..].into(),
            Repr::Tagged => tagged(1),
            Repr::Split(_, words) => tagged(words),
        }
    }

    pub fn kinds(self, rt: &Runtime) -> Kinds {
        self.pieces(rt).into_iter().map(|(_, scalar)| scalar).collect()
    }

    /// Reads a value, and moves `words` past it.
    ///
    /// # Safety
    /// `words` points to the stored registers of a value that is held in this way.
    #[inline]
    pub unsafe fn read(self, rt: &Runtime, words: &mut *const u64) -> Value {
        let mut next = |scalar: Scalar| {
            // SAFETY: as the caller promises. Only the register's own bytes were stored, so the others are dropped.
            unsafe {
                let word = *words;
                *words = word.add(1);
                match width(scalar) {
                    1 => word.cast::<u8>().read().into(),
                    2 => word.cast::<u16>().read().into(),
                    4 => word.cast::<u32>().read().into(),
                    _ => word.read(),
                }
            }
        };
        // SAFETY: as the caller promises, the words make a valid value.
        unsafe {
            match self {
                Repr::Never => Value::UNSET,
                Repr::Const(value) => value,
                Repr::Scalar(ty, scalar) => Value::from_words(ty, next(scalar)),
                Repr::Tagged => Value::from_words(Type::from_index(next(Scalar::I32) as u32), next(Scalar::I64)),
                Repr::Struct(ty) => {
                    let mut data = zeroed_words(rt.layout(ty));
                    for &(offset, scalar) in &rt.layout(ty).scalars {
                        data[offset as usize / 8] |= next(scalar) << (offset % 8 * 8);
                    }
                    from_data(rt, ty, &data)
                }
                Repr::Split(_, count) => {
                    let ty = Type::from_index(next(Scalar::I32) as u32);
                    from_data(rt, ty, &(0..count).map(|_| next(Scalar::I64)).collect::<Words>())
                }
            }
        }
    }

    /// Gives `store` the registers of a value, unless it can't be held in this way.
    #[inline]
    pub fn write(self, rt: &Runtime, value: Value, mut store: impl FnMut(u64)) -> bool {
        match self {
            Repr::Const(known) if known.ty() == value.ty() => {}
            Repr::Scalar(ty, _) if ty == value.ty() => store(value.bits()),
            Repr::Tagged => [value.ty().index().into(), value.bits()].into_iter().for_each(store),
            Repr::Struct(ty) if ty == value.ty() => {
                let data = data_of(rt, value);
                for &(offset, _) in rt.layout(ty).scalars.iter() {
                    store(data[offset as usize / 8] >> (offset % 8 * 8));
                }
            }
            Repr::Split(union, count) if rt.types.members(union).any(|member| member == value.ty()) => {
                store(value.ty().index().into());
                data_of(rt, value).into_iter().chain(std::iter::repeat(0)).take(count as usize).for_each(store);
            }
            _ => return false,
        }
        true
    }
}

type Words = SmallVec<[u64; 8]>;

fn zeroed_words(layout: &Layout) -> Words {
    smallvec![0; layout.size.div_ceil(8) as usize]
}

fn whole(layout: &Layout, ty: Type) -> Member {
    Member { ty, storage: Storage::Inline, offset: 0, size: layout.size }
}

/// The bytes of a wide value, or the payload of any other.
fn data_of(rt: &Runtime, value: Value) -> Words {
    let layout = rt.layout(value.ty());
    if !is_wide(layout) {
        return smallvec![value.bits()];
    }
    let mut data = zeroed_words(layout);
    // SAFETY: the words have room for the value, and the member is of its type.
    unsafe { whole(layout, value.ty()).encode(data.as_mut_ptr().cast(), value) };
    data
}

/// # Safety
/// `data` is what [`data_of`] gives for a valid value of type `ty`.
unsafe fn from_data(rt: &Runtime, ty: Type, data: &[u64]) -> Value {
    let layout = rt.layout(ty);
    // SAFETY: as the caller promises.
    unsafe {
        match is_wide(layout) {
            true => {
                rt.read_member(data.as_ptr().cast(), &whole(layout, ty)).expect("an inline value has all its fields")
            }
            false => Value::from_words(ty, data[0]),
        }
    }
}
