//! The names of closures, as Julia makes them. Within a global function `f`, an anonymous function is `#f##0` and has
//! the type `#f##0#f##1`, and a local function `g` has the type `#g#f##2`. Outside functions, the first is like `#7`.

use fourtrack_runtime::Symbol;

use super::tree::*;
use crate::Vm;
use crate::expand::unique_number;

/// The name of an anonymous function that stands in `parent`, and that of its type.
pub fn of_anonymous(vm: &Vm, unit: &mut Unit, parent: FunctionId) -> (Symbol, Symbol) {
    let owner = owner(vm, unit, parent);
    let [name, suffix] = [(); 2].map(|()| match owner {
        Some(owner) => numbered(unit, owner),
        None => format!("#{}", unique_number(vm)),
    });
    (vm.symbol(&name), vm.symbol(&(name + &suffix)))
}

/// The name of the type of a local function that stands in `parent`.
pub fn of_local_function(vm: &Vm, unit: &mut Unit, parent: FunctionId, name: &str) -> Symbol {
    let suffix = match owner(vm, unit, parent).or((parent == TOP_LEVEL).then_some(name)) {
        Some(owner) => numbered(unit, owner),
        None => format!("#{}", unique_number(vm)),
    };
    vm.symbol(&format!("#{name}{suffix}"))
}

fn numbered(unit: &mut Unit, owner: &str) -> String {
    unit.closure_names += 1;
    format!("#{owner}##{}", unit.closure_names - 1)
}

/// The name of the outermost function around some code, unless that is anonymous.
fn owner<'a>(vm: &'a Vm, unit: &Unit, function: FunctionId) -> Option<&'a str> {
    let around = std::iter::successors(Some(function), |&function| unit.functions[function].parent);
    let outermost = around.take_while(|&function| function != TOP_LEVEL).last()?;
    Some(vm.text(unit.functions[outermost].name)).filter(|name| !name.starts_with('#'))
}
