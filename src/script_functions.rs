//! Lists the functions that scripts have defined.

use fourtrack_runtime::ir::Block;
use fourtrack_runtime::{Meaning, Method, MethodId, ModuleId, Outcome, Type};

use crate::realm::Bridge;
use crate::{Engine, Location, Result};

/// One method of a function that a script has defined. See [`Engine::functions`].
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct FunctionInfo {
    /// What [`Engine::call`] takes, such as `update` or `Guard.update`.
    pub name: String,
    /// The name and the type of each positional parameter. A parameter without a name has an empty one.
    pub parameters: Vec<(String, String)>,
    /// Whether the last parameter takes any number of arguments.
    pub is_variadic: bool,
    /// The names of its keyword parameters.
    pub keywords: Vec<String>,
    /// Where it is defined.
    pub location: Location,
}

impl Engine {
    /// The functions that scripts have defined in `Main` and the modules within it, in the order of their definition.
    /// Each method is listed, and each number of optional arguments makes a method.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.run("on_hit(damage::Int) = damage")?;
    /// let hook = &engine.functions()?[0];
    /// assert_eq!((&*hook.name, &*hook.parameters), ("on_hit", &[("damage".into(), "Int64".into())][..]));
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn functions(&mut self) -> Result<Vec<FunctionInfo>> {
        self.realm.define(|bridge| {
            let mut methods = bridge.script_methods()?;
            methods.sort_unstable();
            let infos = methods.into_iter().map(|(id, name)| bridge.describe_method(bridge.vm.method(id), name));
            infos.filter_map(Outcome::transpose).collect()
        })
    }
}

impl Bridge<'_> {
    /// Each with the path of its function.
    fn script_methods(self) -> Outcome<Vec<(MethodId, String)>> {
        let vm = self.vm;
        let mut methods = Vec::new();
        let mut modules: Vec<(ModuleId, String)> = vec![(vm.main, String::new())];
        while let Some((module, prefix)) = modules.pop() {
            for name in vm.names_in(module).into_iter().filter(|&name| !vm.text(name).contains(['#', '@'])) {
                let binding = vm.binding_of(module, name);
                let Some(Meaning::Constant(value)) = vm.meaning(binding) else { continue };
                let path = format!("{prefix}{}", vm.text(name));
                match value.as_module() {
                    Some(inner)
                        if inner != module && vm.module(inner).parent == module && vm.module(inner).name == name =>
                    {
                        modules.push((inner, path + "."));
                    }
                    None if vm.as_type(value).is_none() && self.home_of(value) == Some(binding) => {
                        methods.extend(vm.methods_of(value.ty(), vm.world())?.into_iter().map(|id| (id, path.clone())));
                    }
                    _ => {}
                }
            }
        }
        Ok(methods)
    }

    /// A method without a place is the host's or the engine's.
    fn describe_method(self, method: &Method, name: String) -> Outcome<Option<FunctionInfo>> {
        let vm = self.vm;
        let Some(location) = Location::of(vm, method.span) else { return Ok(None) };
        let plain = |name| vm.text(name).split('#').next().unwrap_or_default().to_owned();
        let ir = method.ir(vm)?;
        let parameter = |(position, &ty): (usize, &Type)| {
            let name = ir.as_ref().and_then(|ir| ir.vars[*ir.blocks[Block::ENTRY].params.get(position)?].name);
            (name.map(plain).unwrap_or_default(), vm.type_text(ty))
        };
        let types = vm.types.signature_params(method.signature).1;
        let parameters = types.iter().enumerate().skip(1).map(parameter);
        Ok(Some(FunctionInfo {
            name,
            parameters: parameters.collect(),
            is_variadic: method.variadic,
            keywords: method.keywords.iter().flat_map(|keywords| &keywords.names).map(|&name| plain(name)).collect(),
            location,
        }))
    }
}
