//! The engine's own stream of random bits.

use std::cell::RefCell;
use std::hash::{BuildHasher, RandomState};

use fourtrack_runtime::{Runtime, Type, Value, primitives};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

primitives! {
    pub(crate) static PRIMITIVES;
    RANDOM_BITS "random_bits" [] -> Is(Type::UINT64), Any => |rt, _| Ok(Value::uint(generator(rt).borrow_mut().next_u64()));
    RANDOM_ENTROPY "random_entropy" [] -> Is(Type::UINT64), Any => |_, _| Ok(Value::uint(entropy()));
    RANDOM_SEED "random_seed!" [Is(Type::UINT64)] -> Is(Type::NOTHING), Any => |rt, a| {
        generator(rt).replace(Xoshiro256PlusPlus::seed_from_u64(a[0].bits()));
        Ok(Value::NOTHING)
    };
}

struct Generator(RefCell<Xoshiro256PlusPlus>);

impl Default for Generator {
    fn default() -> Generator {
        Generator(RefCell::new(Xoshiro256PlusPlus::seed_from_u64(entropy())))
    }
}

/// The standard library keys each `RandomState` with entropy from the operating system.
fn entropy() -> u64 {
    RandomState::new().hash_one(())
}

fn generator(rt: &Runtime) -> &RefCell<Xoshiro256PlusPlus> {
    &rt.extension::<Generator>().0
}
