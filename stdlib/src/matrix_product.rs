//! Products of matrices of floats, by `ndarray`'s kernels, which pick the widest vectors that the processor has.

use fourtrack_runtime::heap::Plain;
use fourtrack_runtime::limits::Limits;
use fourtrack_runtime::{Array, NoGc, Outcome, Type, Value, primitives};
use ndarray::linalg::general_mat_mul;
use ndarray::{ArrayView2, ArrayViewMut2, Axis, LinalgScalar, ShapeBuilder};

/// The product is made in square tiles of this side, so that a limit can stop it. One takes about a millisecond.
const TILE: usize = 256;
const MULTIPLICATIONS_PER_FUEL: usize = 256;

primitives! {
    pub(crate) static PRIMITIVES;
    /// `(dest, a, b)`: adds `a * b` to `dest`. All are matrices of `Float64`, or of `Float32`.
    ADD_PRODUCT "add_matrix_product!" [Is(Type::ARRAY), Is(Type::ARRAY), Is(Type::ARRAY)] -> First, Any => add_product;
}

fn add_product(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let [dest, a, b] = [0, 1, 2].map(|at| rt.as_array(args[at]).expect("the signature asks for arrays"));
    let are_matrices = [dest, a, b].iter().all(|array| array.dimensions() == 2);
    if !are_matrices || shape(dest) != (a.extent(0), b.extent(1)) || a.extent(1) != b.extent(0) {
        return Err(rt.argument_error("expected matrices whose sizes fit a product"));
    }
    match dest.element_type() {
        Type::FLOAT32 => add_product_of::<f32>(dest, a, b)?,
        _ => add_product_of::<f64>(dest, a, b)?,
    }
    Ok(args[0])
}

fn shape(matrix: Array) -> (usize, usize) {
    (matrix.extent(0), matrix.extent(1))
}

fn add_product_of<T: Plain + LinalgScalar>(dest: Array, a: Array, b: Array) -> Outcome<()> {
    let [dest_shape, a_shape, b_shape] = [dest, a, b].map(|matrix| shape(matrix).f());
    dest.with_sources([a, b], move |dest: &mut [T], [a, b], limits| {
        if dest.is_empty() || a.is_empty() {
            return Ok(());
        }
        let fits = "an array has as many elements as its extents say";
        let dest = ArrayViewMut2::from_shape(dest_shape, dest).expect(fits);
        let a = ArrayView2::from_shape(a_shape, a).expect(fits);
        let b = ArrayView2::from_shape(b_shape, b).expect(fits);
        add_in_tiles(limits, dest, a, b)
    })
}

fn add_in_tiles<T: LinalgScalar>(
    limits: Limits,
    mut dest: ArrayViewMut2<T>,
    a: ArrayView2<T>,
    b: ArrayView2<T>,
) -> Outcome<()> {
    const ROWS: Axis = Axis(0);
    const COLUMNS: Axis = Axis(1);
    for (mut dest, b) in dest.axis_chunks_iter_mut(COLUMNS, TILE).zip(b.axis_chunks_iter(COLUMNS, TILE)) {
        for (mut dest, a) in dest.axis_chunks_iter_mut(ROWS, TILE).zip(a.axis_chunks_iter(ROWS, TILE)) {
            for (a, b) in a.axis_chunks_iter(COLUMNS, TILE).zip(b.axis_chunks_iter(ROWS, TILE)) {
                limits.burn_fuel((a.len() * b.ncols() / MULTIPLICATIONS_PER_FUEL) as u64)?;
                general_mat_mul(T::one(), &a, &b, T::one(), &mut dest);
            }
        }
    }
    Ok(())
}
