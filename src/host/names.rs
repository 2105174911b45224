//! Finds or makes the function or the type that a name in a registration stands for.

use fourtrack_compiler::toplevel;
use fourtrack_lang::{is_identifier, is_keyword, is_operator, is_syntactic_operator, normalize};
use fourtrack_runtime::library::EntryKind;
use fourtrack_runtime::types::{Category, Field, Role};
use fourtrack_runtime::{BindingId, Meaning, ModuleId, Outcome, Resolved, Symbol, Type, Value as Raw};

use crate::realm::Bridge;

impl Bridge<'_> {
    /// An operator, or a function of the host's own types, extends the function that its name has meant so far.
    /// Any other is new, and leaves the calls that it has no method for to the library's function of that name.
    pub(super) fn function_to_extend(self, name: &str, is_for_host_type: bool) -> Outcome<(BindingId, Raw)> {
        let vm = self.vm;
        let is_operator = is_operator(name) && !is_syntactic_operator(name);
        let is_qualified = name.split_once('.').is_some_and(|(module, _)| is_identifier(module));
        if !is_qualified && !is_operator {
            self.check_name(name)?;
        }
        let binding = if is_qualified { self.binding(name)? } else { self.target_binding(name) };
        if let Some(function) = self.pending_constant(binding) {
            return Ok((binding, function));
        }
        let is_declared = vm.meaning(binding).is_some();
        let visible = match vm.resolve(binding, vm.latest_world())? {
            Resolved::Constant(value) => Some(value),
            Resolved::Variable(..) if is_qualified => vm.try_global(binding)?,
            Resolved::Variable(..) | Resolved::Undefined => None,
        };
        match visible {
            Some(value) if vm.as_type(value).is_some() => Ok((binding, value)),
            Some(value) if is_qualified && vm.isa(value, Type::FUNCTION) => Ok((binding, value)),
            Some(_) if is_qualified => Err(self.cannot_register(name, "it is no function")),
            Some(value) if !is_declared && (is_operator || is_for_host_type) && vm.isa(value, Type::FUNCTION) => {
                Ok((self.home_of(value).unwrap_or(binding), value))
            }
            _ if vm.properties(vm.binding(binding).module).is_built_in => {
                Err(self.cannot_register(name, "the library has no such function"))
            }
            _ if is_declared => toplevel::declare_function(vm, binding).map(|function| (binding, function)),
            _ => self.new_function(binding).map(|function| (binding, function)),
        }
    }

    fn new_function(self, binding: BindingId) -> Outcome<Raw> {
        let vm = self.vm;
        let name = vm.binding(binding).name;
        let module = vm.binding(binding).module;
        let supertype = match self.library_function(name)? {
            Some(hidden) => self.library_type("Hiding", &[hidden.ty()])?,
            None => Type::FUNCTION,
        };
        let ty = self.declare(name, module, Role::Function, supertype, Vec::new())?;
        let function = vm.singleton(ty).expect("the type has no fields");
        self.add_constant(binding, function);
        Ok(function)
    }

    /// The function that a module of the library exports under a name.
    fn library_function(self, name: Symbol) -> Outcome<Option<Raw>> {
        let vm = self.vm;
        let exports = vm.library.named(vm.text(name)).iter().filter(|entry| entry.kind == EntryKind::Export);
        let Some(module) = exports.map(|entry| entry.module()).min_by_key(|module| module.as_u32()) else {
            return Ok(None);
        };
        let is_function = |value: &Raw| vm.isa(*value, Type::FUNCTION) && vm.singleton(value.ty()).is_some();
        Ok(vm.try_global(vm.binding_of(module, name))?.filter(is_function))
    }

    /// The library's function that a function of the host leaves its other calls to.
    pub(super) fn function_hidden_by(self, function: Raw) -> Option<Raw> {
        let types = &self.vm.types;
        let is_function = self.vm.isa(function, Type::FUNCTION) && self.vm.singleton(function.ty()).is_some();
        let supertype = is_function.then(|| types.supertype(function.ty()))?;
        let declaration = types.declaration(types.name_of(supertype)?);
        let is_hiding = declaration.module == ModuleId::BASE.as_u32() && self.vm.text(declaration.name) == "Hiding";
        is_hiding.then(|| self.vm.singleton(types.params(supertype)[0]))?
    }

    pub(crate) fn check_name(self, name: &str) -> Outcome<()> {
        let is_name = is_identifier(&normalize(name)) && !is_keyword(name);
        if is_name { Ok(()) } else { Err(self.cannot_register(name, "scripts could not write that name")) }
    }

    /// A struct in the target module, without constructors.
    pub(super) fn declare_struct(self, name: &str, supertype: Type, fields: Vec<Field>) -> Outcome<(BindingId, Type)> {
        self.check_name(name)?;
        let vm = self.vm;
        let binding = self.target_binding(name);
        if let Some(meaning) = self.pending_constant(binding).map(Meaning::Constant).or_else(|| vm.meaning(binding)) {
            let ty = if let Meaning::Constant(value) = meaning { vm.as_type(value) } else { None };
            let holder = ty.and_then(|ty| self.rust_name_of(ty));
            let holder = holder.map_or("something else".to_owned(), |rust_name| format!("the Rust type `{rust_name}`"));
            return Err(self.cannot_register(name, &format!("{holder} has that name")));
        }
        let ty = self.declare(vm.binding(binding).name, self.target_module(), Role::Type, supertype, fields)?;
        self.add_constant(binding, vm.type_value(ty));
        self.on_commit(move |bridge| {
            bridge.vm.keep_forever(ty);
            Ok(())
        });
        Ok((binding, ty))
    }

    fn declare(self, name: Symbol, module: ModuleId, role: Role, supertype: Type, fields: Vec<Field>) -> Outcome<Type> {
        let types = &self.vm.types;
        let declared = types.declare(name, module.as_u32(), Category::Struct, role, &[]);
        types.set_supertype(declared, supertype).map_err(|fault| self.vm.throw_type_fault(fault))?;
        let count = fields.len();
        types.set_fields(declared, fields, count);
        Ok(types.declaration(declared).wrapper)
    }
}
