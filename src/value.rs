//! Handles to script values, and how the collector treats them.
//!
//! A handle is a root, unless all of its clones lie in host objects that scripts own. Then it lives only if one of
//! those does, which lets cycles through host objects die. The clones in objects are counted at the end of each major
//! collection, and held against the handle's reference count.

use std::any::Any;
use std::cell::RefCell;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use fourtrack_runtime::heap::HostRoots;
use fourtrack_runtime::{Outcome, Value as Raw};

use crate::host::Object;
use crate::realm::Bridge;
use crate::{Access, Arguments, FromValue, Result, ValueKind};

/// A handle to any script value. It keeps the value alive, and can be cloned, stored and sent to other threads.
/// Giving it to another engine is an error.
///
/// ```
/// # use fourtrack::{Engine, Value};
/// let mut engine = Engine::new();
/// let squares: Value = engine.eval("[n^2 for n in 1:3]")?;
/// assert_eq!(squares.get::<Vec<i64>>(&mut engine)?, [1, 4, 9]);
/// assert_eq!(engine.call::<i64>("sum", (&squares,))?, 14);
/// # Ok::<(), fourtrack::Error>(())
/// ```
#[derive(Clone)]
pub struct Value(Arc<Root>);

/// Only the engine's thread uses the atomics. They are there so that a handle is `Sync`.
struct Root {
    engine: Arc<Identity>,
    raw: Portable,
    kind: ValueKind,
    /// How many clones lie in host objects, while they are counted.
    in_objects: AtomicUsize,
    /// A dying object's `Drop` may pass its handles on, so using one is checked.
    is_alive: AtomicBool,
}

/// A script value in a handle, which the host may move to another thread.
#[derive(Clone, Copy)]
pub(crate) struct Portable(pub Raw);

// SAFETY: these are two plain words. They are used as a value only by their own engine, once it has checked that it owns
// the handle and that the value is alive.
#[allow(unsafe_code)]
unsafe impl Send for Portable {}
// SAFETY: as for `Send`.
#[allow(unsafe_code)]
unsafe impl Sync for Portable {}

/// Its address tells engines apart for as long as any of their handles exists.
#[derive(Default)]
pub(crate) struct Identity;

#[derive(Default)]
pub(crate) struct Roots {
    pub identity: Arc<Identity>,
    /// Those that have been made since the last collection. No other can hold a young object.
    recent: RefCell<Vec<Arc<Root>>>,
    old: RefCell<Vec<Arc<Root>>>,
}

impl Value {
    /// Converts the value to a Rust type.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// let number: fourtrack::Value = engine.eval("300")?;
    /// assert_eq!(number.get::<u16>(&mut engine)?, 300);
    /// assert!(number.get::<u8>(&mut engine).is_err());
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn get<T: FromValue>(&self, engine: &mut impl Access) -> Result<T> {
        engine.realm().enter(|bridge| T::from_raw(bridge, bridge.open(self)?))
    }

    /// Calls the value. [`Function`](crate::Function) is faster for repeated calls.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// let double: fourtrack::Value = engine.eval("x -> 2x")?;
    /// assert_eq!(double.call::<f64>(&mut engine, (1.5,))?, 3.0);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn call<T: FromValue>(&self, engine: &mut impl Access, args: impl Arguments) -> Result<T> {
        engine.realm().enter(|bridge| bridge.call(bridge.open(self)?, args))
    }

    /// Calls the value, and lends `state` as [`Function::call_with`](crate::Function::call_with) does.
    pub fn call_with<T: FromValue>(
        &self,
        engine: &mut impl Access,
        state: &mut (impl Sized + 'static),
        args: impl Arguments,
    ) -> Result<T> {
        engine.with_state(state, |mut engine| self.call(&mut engine, args))
    }

    /// What sort of value this is.
    pub fn kind(&self) -> ValueKind {
        self.0.kind
    }

    /// The text that `repr` gives for the value.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// let pair = engine.value(("a", 1.5))?;
    /// assert_eq!(pair.repr(&mut engine)?, r#"("a", 1.5)"#);
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn repr(&self, engine: &mut impl Access) -> Result<String> {
        engine.realm().enter(|bridge| String::from_raw(bridge, bridge.call_base("repr", &[bridge.open(self)?])?))
    }

    /// Whether the value is `nothing`.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// assert!(engine.eval::<fourtrack::Value>("for _ in 1:3 end")?.is_nothing());
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn is_nothing(&self) -> bool {
        self.0.raw.0 == Raw::NOTHING
    }
}

/// It shows what can be told without the engine: a small number, or else the kind. [`Value::repr`] shows all.
impl fmt::Debug for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Portable(raw) = self.0.raw;
        let scalars = (raw.as_int(), raw.as_float(), raw.as_bool());
        let shown: &dyn fmt::Debug = match &scalars {
            (Some(number), ..) => number,
            (_, Some(number), _) => number,
            (.., Some(truth)) => truth,
            _ => &self.0.kind,
        };
        out.debug_tuple("Value").field(shown).finish()
    }
}

impl Bridge<'_> {
    pub(crate) fn root(self, raw: Raw) -> Value {
        let roots = &self.realm.roots;
        let root = Arc::new(Root {
            engine: roots.identity.clone(),
            raw: Portable(raw),
            kind: ValueKind::of(self.vm, raw),
            in_objects: AtomicUsize::new(0),
            is_alive: AtomicBool::new(true),
        });
        add_root(&mut roots.recent.borrow_mut(), root.clone());
        Value(root)
    }

    #[inline]
    pub(crate) fn open(self, value: &Value) -> Outcome<Raw> {
        self.check_owner(&value.0.engine)?;
        match value.0.is_alive.load(Relaxed) {
            true => Ok(self.vm.local_root(value.0.raw.0)),
            false => Err(self.conversion_error("the value was collected with the host object that held it")),
        }
    }

    /// As [`Bridge::open`], but it throws nothing.
    pub(crate) fn try_open(self, value: &Value) -> Option<Raw> {
        (self.owns(value) && value.0.is_alive.load(Relaxed)).then(|| self.vm.local_root(value.0.raw.0))
    }

    pub(crate) fn owns(self, value: &Value) -> bool {
        Arc::ptr_eq(&value.0.engine, &self.realm.roots.identity)
    }

    #[inline]
    pub(crate) fn check_owner(self, engine: &Arc<Identity>) -> Outcome<()> {
        match Arc::ptr_eq(engine, &self.realm.roots.identity) {
            true => Ok(()),
            false => Err(self.conversion_error("the handle belongs to another engine")),
        }
    }
}

impl Roots {
    /// Visits the handles of this engine that lie in a host object.
    fn for_each_in(&self, content: &dyn Any, mut visit: impl FnMut(&Root)) {
        let Some(object) = content.downcast_ref::<Object>() else { return };
        object.visit_values(&mut |Value(root)| {
            if Arc::ptr_eq(&root.engine, &self.identity) && root.is_alive.load(Relaxed) {
                visit(root);
            }
        });
    }
}

/// A host whose scripts allocate little causes few collections, so a full list first drops the roots without a handle.
fn add_root(roots: &mut Vec<Arc<Root>>, root: Arc<Root>) {
    if roots.len() == roots.capacity() {
        roots.retain(|root| Arc::strong_count(root) > 1);
        roots.reserve(roots.len());
    }
    roots.push(root);
}

impl HostRoots for Roots {
    fn visit_recent(&self, keep: &mut dyn FnMut(Raw)) {
        let mut old = self.old.borrow_mut();
        for root in self.recent.borrow_mut().drain(..).filter(|root| Arc::strong_count(root) > 1) {
            keep(root.raw.0);
            add_root(&mut old, root);
        }
    }

    fn visit_all(&self, contents: &mut dyn Iterator<Item = (&dyn Any, bool)>, keep: &mut dyn FnMut(Raw)) {
        for (content, is_reached) in contents {
            self.for_each_in(content, |root| {
                root.in_objects.fetch_add(1, Relaxed);
                if is_reached {
                    keep(root.raw.0);
                }
            });
        }
        self.old.borrow_mut().retain(|root| {
            let clones = Arc::strong_count(root) - 1;
            if clones > root.in_objects.swap(0, Relaxed) {
                keep(root.raw.0);
            }
            clones > 0
        });
    }

    fn visit_content(&self, content: &dyn Any, keep: &mut dyn FnMut(Raw)) {
        self.for_each_in(content, |root| keep(root.raw.0));
    }

    fn sweep(&self, lives: &mut dyn FnMut(Raw) -> bool) {
        for root in self.old.borrow_mut().extract_if(.., |root| !lives(root.raw.0)) {
            root.is_alive.store(false, Relaxed);
        }
    }

    fn owned_bytes(&self, content: &dyn Any) -> usize {
        content.downcast_ref::<Object>().map_or(0, Object::owned_bytes)
    }
}
