//! The layout of values, and what the collector keeps and frees.
//!
//! These collect outside `Runtime::enter`, where no native stack is scanned. So only precise roots count,
//! and a test can be sure that something dies.
#![allow(unsafe_code)]

use std::any::Any;
use std::sync::{Arc, Weak};

use fourtrack_runtime::heap::HostRoots;
use fourtrack_runtime::library::{Entry, Library};
use fourtrack_runtime::types::{Category, Field, Role};
use fourtrack_runtime::{ChargedVec, Executor, Outcome, Primitive, RootSet, Runtime, Storage, Type, Value};

struct NoScripts;

// SAFETY: it runs nothing.
unsafe impl Executor for NoScripts {
    fn call(&self, _: &[Value]) -> Outcome<Value> {
        unreachable!("these tests run no script")
    }

    fn load(&self, _: &'static Entry) -> Outcome<()> {
        unreachable!("the library is empty")
    }

    fn record(&self, _: fourtrack_runtime::Lookup, _: fourtrack_runtime::World) {}

    fn primitives(&self) -> &'static [&'static [&'static Primitive]] {
        &[]
    }
}

fn runtime() -> Runtime {
    static EMPTY: Library = Library {
        files: &[],
        modules: &["Base"],
        parts_of_base: &[],
        entries: &[],
        text: "",
        trees: &[],
        primitives: &[],
    };
    Runtime::new(&EMPTY, std::rc::Weak::<NoScripts>::new())
}

fn declare(rt: &Runtime, category: Category, types: &[Type]) -> Type {
    let name = rt.types.declare(rt.symbol("S"), rt.main.as_u32(), category, Role::Type, &[]);
    let field = |(index, &ty): (usize, &Type)| Field {
        name: rt.symbol(&format!("f{index}")),
        ty,
        constant: false,
        is_atomic: false,
    };
    rt.types.set_fields(name, types.iter().enumerate().map(field).collect(), types.len());
    rt.types.declaration(name).wrapper
}

/// An object, and a way to tell whether it has been freed.
fn watched(rt: &Runtime) -> (Value, Weak<()>) {
    let content = Arc::new(());
    let watch = Arc::downgrade(&content);
    (rt.new_handle(content), watch)
}

fn collect(rt: &Runtime) {
    // SAFETY: each test roots the values that it uses afterwards.
    unsafe { rt.collect_garbage() };
}

fn collect_young(rt: &Runtime) {
    // SAFETY: as in `collect`.
    unsafe { rt.collect_young() };
    assert!(!rt.meter().is_stopped(), "the collector has panicked");
}

fn survives(rt: &Runtime, watch: &Weak<()>) -> bool {
    collect(rt);
    watch.strong_count() > 0
}

fn rooted(rt: &Runtime, value: Value) -> RootSet {
    RootSet::of(rt, &[value])
}

#[test]
fn a_value_takes_two_words_and_an_outcome_no_more() {
    assert_eq!(size_of::<Type>(), 4);
    assert_eq!([size_of::<Value>(), size_of::<Option<Value>>(), size_of::<Outcome<Value>>()], [16; 3]);
}

#[test]
fn immutable_structs_lie_inline_and_are_padded_as_in_c() {
    let rt = runtime();
    let pair = declare(&rt, Category::Struct, &[Type::UINT8, Type::FLOAT64]);
    let cell = declare(&rt, Category::Mutable, &[Type::BOOL, pair, Type::STRING, Type::ANY, Type::NOTHING]);
    let members: Vec<_> = rt.layout(cell).fields.iter().map(|member| (member.offset, member.storage)).collect();
    let inline = Storage::Inline;
    let reference = Storage::Reference;
    let dynamic = Storage::Dynamic;
    assert_eq!(members, [(0, inline), (8, inline), (24, reference), (32, dynamic), (48, inline)]);
    assert_eq!((rt.layout(pair).size, rt.layout(cell).size), (16, 48));
}

#[test]
fn plain_data_of_one_word_is_not_allocated() {
    let rt = runtime();
    let before = rt.heap.stats().allocated_bytes;
    let pair = rt.tuple(&[Value::char('x' as u32), Value::float32(1.5)]);
    assert_eq!(rt.field(pair, 1), Some(Value::float32(1.5)));
    assert_eq!(rt.heap.stats().allocated_bytes, before);
}

#[test]
fn an_object_lives_as_long_as_its_root() {
    let rt = runtime();
    let (object, watch) = watched(&rt);
    let roots = rooted(&rt, object);
    assert!(survives(&rt, &watch));
    drop(roots);
    assert!(!survives(&rt, &watch));
}

#[test]
fn a_register_keeps_its_value_until_the_frame_ends() {
    let rt = runtime();
    rt.enter(|| ()).unwrap();
    let (object, watch) = watched(&rt);
    // SAFETY: it is the only frame, and no register is read.
    let frame = unsafe { rt.registers().push(3) }.unwrap();
    frame[1].set(object);
    assert!(survives(&rt, &watch));
    drop(frame);
    assert!(!survives(&rt, &watch));
}

#[test]
fn the_native_stack_keeps_a_value() {
    let rt = runtime();
    let lives = rt.enter(|| {
        let (object, watch) = watched(&rt);
        let lives = survives(&rt, &watch);
        std::hint::black_box(object);
        lives
    });
    assert!(lives.unwrap());
}

#[test]
fn references_are_followed_through_every_kind_of_member() {
    let rt = runtime();
    let inline = |object| rt.tuple(&[Value::int(1), object]);
    let mutable = |field, value| rt.new_struct(declare(&rt, Category::Mutable, &[field]), &[value]).unwrap();
    let holders: [&dyn Fn(Value) -> Value; 8] = [
        &|object| rt.tuple(&[object]),
        &inline,
        &|object| mutable(Type::HANDLE, object),
        &|object| mutable(Type::ANY, object),
        &|object| mutable(inline(object).ty(), inline(object)),
        &|object| rt.vector(Type::ANY, &[Value::int(1), object]).unwrap(),
        &|object| rt.vector(inline(object).ty(), &[inline(object)]).unwrap(),
        &|object| rt.vector(Type::HANDLE, &[object; 1000]).unwrap(),
    ];
    for (index, holder) in holders.into_iter().enumerate() {
        let (object, watch) = watched(&rt);
        let roots = rooted(&rt, holder(object));
        assert!(survives(&rt, &watch), "holder {index} lost its object");
        drop(roots);
        assert!(!survives(&rt, &watch), "holder {index} kept its object");
    }
}

#[test]
fn a_minor_collection_frees_young_garbage_and_leaves_old_garbage() {
    let rt = runtime();
    let (old, old_watch) = watched(&rt);
    let roots = rooted(&rt, old);
    collect_young(&rt);
    drop(roots);
    let (_, young_watch) = watched(&rt);
    collect_young(&rt);
    assert_eq!([old_watch.strong_count(), young_watch.strong_count()], [1, 0]);
    assert!(!survives(&rt, &old_watch));
}

#[test]
fn a_young_object_that_only_an_old_one_holds_survives_a_minor_collection() {
    let rt = runtime();
    rt.heap.set_stress(Some(usize::MAX));
    let vector = |length| rt.vector(Type::ANY, &vec![Value::NOTHING; length]).unwrap();
    let array = |value| rt.as_array(value).unwrap();
    let set_last = |holder, object| assert!(array(holder).store(array(holder).len() - 1, object));
    let cell = rt.new_struct(declare(&rt, Category::Mutable, &[Type::ANY]), &[Value::NOTHING]).unwrap();
    type Store<'a> = &'a dyn Fn(Value, Value);
    let stores: [(Value, Store); 6] = [
        (cell, &|holder, object| assert!(rt.set_field(holder, 0, object))),
        (vector(3), &set_last),
        (vector(10_000), &set_last),
        (array(vector(6)).reshape(&[2, 3]).unwrap().unwrap().value(), &set_last),
        (vector(10_000), &|holder, object| {
            set_last(holder, object);
            array(holder).grow(0, 3).unwrap();
        }),
        (vector(10_000), &|holder, object| {
            assert!(array(holder).copy_from(777, array(rt.vector(Type::ANY, &[object]).unwrap()), 0, 1));
        }),
    ];
    let _roots = RootSet::of(&rt, &stores.map(|(holder, _)| holder));
    for (index, (holder, store)) in stores.into_iter().enumerate() {
        collect_young(&rt);
        let (object, watch) = watched(&rt);
        store(holder, object);
        collect_young(&rt);
        assert_eq!(watch.strong_count(), 1, "store {index} was not recorded");
    }
}

#[test]
fn a_short_vector_is_one_object() {
    let rt = runtime();
    let before = rt.heap.stats().allocated_objects;
    let vector = rt.as_array(rt.vector(Type::INT64, &[]).unwrap()).unwrap();
    vector.grow(0, 4).unwrap();
    rt.vector(Type::FLOAT64, &[Value::float(0.5); 100]).unwrap();
    assert_eq!(rt.heap.stats().allocated_objects - before, 2);
}

#[test]
fn a_large_array_in_the_memory_of_a_dead_one_is_zeroed() {
    const LENGTH: usize = 20_000;
    let rt = runtime();
    let new = || rt.new_array(rt.types.array_type(Type::INT64, 1), &[LENGTH]).unwrap();
    let dead = new();
    assert!((0..LENGTH).all(|index| dead.store(index, Value::int(-1))));
    let start = dead.start();
    collect_young(&rt);
    let next = new();
    assert_eq!(next.start(), start);
    assert!((0..LENGTH).all(|index| next.get(index) == Some(Value::int(0))));
}

#[test]
fn a_cycle_is_freed() {
    let rt = runtime();
    let (object, watch) = watched(&rt);
    let node = rt.new_struct(declare(&rt, Category::Mutable, &[Type::ANY; 2]), &[object, Value::NOTHING]).unwrap();
    assert!(rt.set_field(node, 1, node));
    assert!(!survives(&rt, &watch));
}

#[test]
fn marking_a_long_list_needs_no_stack() {
    let rt = runtime();
    let link = declare(&rt, Category::Mutable, &[Type::ANY]);
    let (object, watch) = watched(&rt);
    let _roots = rooted(&rt, (0..500_000).fold(object, |next, _| rt.new_struct(link, &[next]).unwrap()));
    assert!(survives(&rt, &watch));
}

#[test]
fn a_deleted_element_dies() {
    let rt = runtime();
    let (object, watch) = watched(&rt);
    let vector = rt.vector(Type::ANY, &[Value::int(1), object]).unwrap();
    let _roots = rooted(&rt, vector);
    rt.as_array(vector).unwrap().delete(1, 1);
    assert!(!survives(&rt, &watch));
}

#[test]
fn a_reshaped_array_keeps_the_elements_that_a_vector_has_outgrown() {
    let rt = runtime();
    let (object, watch) = watched(&rt);
    let vector = rt.as_array(rt.vector(Type::ANY, &[object, Value::int(2)]).unwrap()).unwrap();
    let matrix = vector.reshape(&[1, 2]).unwrap().unwrap();
    let _roots = rooted(&rt, matrix.value());
    vector.grow(2, 100).unwrap();
    assert!(survives(&rt, &watch));
    assert_eq!(matrix.get(1), Some(Value::int(2)));
}

#[test]
fn reused_cells_leave_the_survivors_between_them_intact() {
    let rt = runtime();
    let roots = RootSet::default();
    let text = |number: usize| number.to_string().repeat(1 + number % 700);
    let mut kept = Vec::new();
    for number in 0..6000 {
        let string = rt.string(&text(number));
        kept.extend((number % 7 == 0).then(|| (number, roots.add(&rt, string))));
        if number % 500 == 0 {
            collect(&rt);
        }
    }
    assert!(kept.into_iter().all(|(number, string)| rt.copy_text(string) == Some(text(number))));
}

#[test]
fn an_attachment_lives_as_long_as_its_object_however_large() {
    let rt = runtime();
    for size in [1, 100_000] {
        let owner = rt.string(&"x".repeat(size));
        let (attached, watch) = watched(&rt);
        let roots = rooted(&rt, owner);
        rt.attach(owner, Value::NOTHING, attached);
        assert!(survives(&rt, &watch));
        drop(roots);
        assert!(!survives(&rt, &watch));
    }
}

#[test]
fn a_prepared_access_refuses_what_it_was_not_prepared_for() {
    let rt = runtime();
    let integers = rt.vector(Type::INT64, &[Value::int(7)]).unwrap();
    let floats = rt.vector(Type::FLOAT64, &[]).unwrap();
    let reading = rt.element_access(integers.ty()).unwrap();
    let writing = rt.element_writing(integers.ty(), Type::INT64).unwrap();
    assert_eq!([0, 1, 2].map(|index| reading.read(integers, index)), [None, Some(Value::int(7)), None]);
    assert_eq!(reading.length(floats), None);
    assert_eq!(writing.write(&rt, integers, 1, Value::float(1.0)), None);
    assert!(rt.element_writing(integers.ty(), Type::STRING).is_none());
    assert!(rt.field_writing(declare(&rt, Category::Struct, &[Type::INT64]), 0, Type::INT64).is_none());
}

#[test]
fn nothing_is_collected_while_the_collector_is_paused() {
    let rt = runtime();
    let (_, watch) = watched(&rt);
    assert!(rt.no_gc(|rt| survives(rt, &watch)));
    assert!(!survives(&rt, &watch));
}

#[test]
fn the_content_of_a_handle_outlives_it_while_it_is_in_use() {
    let rt = runtime();
    let (object, watch) = watched(&rt);
    let content = rt.as_handle::<Arc<()>>(object).unwrap();
    assert!(survives(&rt, &watch));
    drop(content);
    assert_eq!(watch.strong_count(), 0);
}

#[test]
fn a_stack_that_waits_for_the_compiler_keeps_its_values() {
    let rt = runtime();
    let lives = rt.enter(|| {
        let (object, watch) = watched(&rt);
        let lives = rt.on_compiler_stack(|| Ok(survives(&rt, &watch)));
        std::hint::black_box(object);
        lives
    });
    assert!(lives.unwrap().unwrap().unwrap());
}

#[test]
fn registers_in_earlier_chunks_keep_their_values() {
    let rt = runtime();
    rt.enter(|| ()).unwrap();
    let mut frames = Vec::new();
    let mut watches = Vec::new();
    for size in [300, 300, 5000, 1, 100_000] {
        let (object, watch) = watched(&rt);
        // SAFETY: the frames are popped below, and no register is read.
        let frame = unsafe { rt.registers().push(size) }.unwrap();
        frame[size - 1].set(object);
        frames.push(frame);
        watches.push(watch);
    }
    while let Some(watch) = watches.pop() {
        assert!(survives(&rt, &watch));
        frames.pop();
        assert!(!survives(&rt, &watch));
    }
}

#[test]
fn a_long_chain_of_attachments_lives_and_dies_with_its_head() {
    let rt = runtime();
    let (last, watch) = watched(&rt);
    let head = (0..100_000).fold(last, |next, _| {
        let link = rt.string("");
        rt.attach(link, Value::NOTHING, next);
        link
    });
    let roots = rooted(&rt, head);
    assert!(survives(&rt, &watch));
    drop(roots);
    assert!(!survives(&rt, &watch));
}

#[test]
fn an_attachment_dies_with_its_key() {
    let rt = runtime();
    let [owner, key] = ["owner", "key"].map(|text| rt.string(text));
    let (attached, watch) = watched(&rt);
    rt.attach(owner, key, attached);
    let _owner = rooted(&rt, owner);
    let roots = rooted(&rt, key);
    assert!(survives(&rt, &watch));
    drop(roots);
    assert!(!survives(&rt, &watch));
}

#[test]
fn a_panic_in_a_collection_stops_the_script_and_frees_nothing() {
    struct Faulty;
    impl HostRoots for Faulty {
        fn visit_recent(&self, _: &mut dyn FnMut(Value)) {
            panic!("a fault in the host's roots");
        }
        fn visit_all(&self, _: &mut dyn Iterator<Item = (&dyn Any, bool)>, _: &mut dyn FnMut(Value)) {}
        fn visit_content(&self, _: &dyn Any, _: &mut dyn FnMut(Value)) {}
        fn sweep(&self, _: &mut dyn FnMut(Value) -> bool) {}
        fn owned_bytes(&self, _: &dyn Any) -> usize {
            0
        }
    }
    let rt = runtime();
    rt.heap.set_host_roots(std::rc::Rc::new(Faulty));
    let kept = rt.string("kept");
    let _roots = rooted(&rt, rt.tuple(&[kept, kept]));
    collect(&rt);
    assert!(rt.meter().is_stopped());
    for _ in 0..10_000 {
        rt.string("over");
    }
    assert_eq!(rt.copy_text(kept).unwrap(), "kept");
}

#[test]
fn working_memory_counts_until_it_is_dropped() {
    let rt = runtime();
    rt.ledger.set_limit(1 << 20);
    let mut first = ChargedVec::<u8>::new(rt.limits());
    first.reserve(1 << 20).unwrap();
    let _second = rt.limits().reserve(1 << 19).unwrap();
    assert!(rt.limits().reserve(1 << 20).is_err());
    drop(first);
    assert!(rt.limits().reserve(1 << 20).is_ok());
}
