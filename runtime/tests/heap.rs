//! The layout of values, and what the collector keeps and frees.
//!
//! These collect outside `Runtime::enter`, where no native stack is scanned. So only precise roots count,
//! and a test can be sure that something dies.

use std::rc::{Rc, Weak};

use fourtrack_runtime::library::{Entry, Library};
use fourtrack_runtime::types::{Category, Field, Role};
use fourtrack_runtime::{Executor, Outcome, Primitive, RootSet, Runtime, Storage, Type, Value};

struct NoScripts;

impl Executor for NoScripts {
    fn call(&self, _: &[Value]) -> Outcome<Value> {
        unreachable!("these tests run no script")
    }

    fn load(&self, _: &'static Entry) -> Outcome<()> {
        unreachable!("the library is empty")
    }

    fn primitives(&self) -> &'static [&'static [&'static Primitive]] {
        &[]
    }
}

fn runtime() -> Runtime {
    static EMPTY: Library =
        Library { files: &[], modules: &["Base"], entries: &[], text: "", trees: &[], primitives: &[] };
    Runtime::new(&EMPTY, Weak::<NoScripts>::new())
}

fn declare(rt: &Runtime, category: Category, types: &[Type]) -> Type {
    let name = rt.types.declare(rt.symbol("S"), rt.main.as_u32(), category, Role::Type, &[]);
    let field = |(index, &ty): (usize, &Type)| Field { name: rt.symbol(&format!("f{index}")), ty, constant: false };
    rt.types.set_fields(name, types.iter().enumerate().map(field).collect(), types.len());
    rt.types.declaration(name).wrapper
}

/// An object, and a way to tell whether it has been freed.
fn watched(rt: &Runtime) -> (Value, Weak<()>) {
    let content = Rc::new(());
    let watch = Rc::downgrade(&content);
    (rt.new_handle(content), watch)
}

fn survives(rt: &Runtime, watch: &Weak<()>) -> bool {
    rt.collect_garbage();
    watch.strong_count() > 0
}

fn rooted(rt: &Runtime, value: Value) -> RootSet {
    let roots = RootSet::default();
    roots.add(rt, value);
    roots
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
    let (inline, reference, dynamic) = (Storage::Inline, Storage::Reference, Storage::Dynamic);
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
    let (object, watch) = watched(&rt);
    let frame = rt.registers.push(3).unwrap();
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
    let (link, (object, watch)) = (declare(&rt, Category::Mutable, &[Type::ANY]), watched(&rt));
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
    let (rt, roots) = (runtime(), RootSet::default());
    let text = |number: usize| number.to_string().repeat(1 + number % 700);
    let mut kept = Vec::new();
    for number in 0..6000 {
        let string = rt.string(&text(number));
        kept.extend((number % 7 == 0).then(|| (number, roots.add(&rt, string))));
        if number % 500 == 0 {
            rt.collect_garbage();
        }
    }
    assert!(kept.into_iter().all(|(number, string)| rt.as_str(string) == Some(&text(number))));
}

#[test]
fn an_attachment_lives_as_long_as_its_object_however_large() {
    let rt = runtime();
    for size in [1, 100_000] {
        let (owner, (attached, watch)) = (rt.string(&"x".repeat(size)), watched(&rt));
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
    let (integers, floats) =
        (rt.vector(Type::INT64, &[Value::int(7)]).unwrap(), rt.vector(Type::FLOAT64, &[]).unwrap());
    let (reading, writing) =
        (rt.element_access(integers.ty()).unwrap(), rt.element_writing(integers.ty(), Type::INT64).unwrap());
    assert_eq!([0, 1, 2].map(|index| reading.read(integers, index)), [None, Some(Value::int(7)), None]);
    assert_eq!(reading.length(floats), None);
    assert_eq!(writing.write(&rt, integers, 1, Value::float(1.0)), None);
    assert!(rt.element_writing(integers.ty(), Type::STRING).is_none());
    assert!(rt.field_writing(declare(&rt, Category::Struct, &[Type::INT64]), 0, Type::INT64).is_none());
}
