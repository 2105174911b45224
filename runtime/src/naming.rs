//! Text for types, modules and values, as far as Rust code needs it. The library's `show` does the rest.

use crate::types::{Declaration, Naming, Role, spelled_name};
use crate::{Dispatch, Meaning, ModuleId, Resolved, Runtime, Symbol, Text, Type, Value};

const LONGEST_BRIEF_STRING: usize = 1000;
const LONGEST_BRIEF_NAME: usize = 2000;
const MOST_BRIEF_FIELDS: usize = 32;

impl Runtime {
    /// A type as Julia shows it.
    pub fn type_text(&self, ty: Type) -> String {
        self.types.show(ty, &Viewpoint::main(self))
    }

    /// The type of a parameter of a method in `home`, within the `where`s of `bound`. A long union goes by its alias.
    pub fn parameter_text(&self, ty: Type, bound: &[Type], home: ModuleId) -> String {
        self.types.show_under(ty, bound, &Viewpoint { home: Some(home), ..Viewpoint::main(self) })
    }

    /// A module's name after those of its parents: `Main.Shapes`.
    pub fn module_path(&self, module: ModuleId) -> String {
        let parent = |&id: &ModuleId| Some(self.module(id).parent).filter(|&parent| parent != id);
        let mut names: Vec<String> = std::iter::successors(Some(module), parent)
            .map(|id| spelled_name(self.text(self.module(id).name)))
            .collect();
        names.reverse();
        names.join(".")
    }

    /// A short text for a value, made without running script code.
    pub fn brief_text(&self, value: Value) -> String {
        self.brief_text_within(value, 3)
    }

    fn brief_text_within(&self, value: Value, depth: u32) -> String {
        let type_text = |ty| self.types.show_within(ty, &Viewpoint::main(self), LONGEST_BRIEF_NAME);
        if let Some(ty) = self.as_type(value) {
            return type_text(ty);
        }
        let declaration = self.types.name_of(value.ty()).map(|name| self.types.declaration(name));
        match value.ty() {
            Type::NOTHING => "nothing".to_owned(),
            Type::UNSET => "#unset".to_owned(),
            Type::BOOL => (value.bits() != 0).to_string(),
            Type::CHAR => format!("{:?}", char::from_u32(value.bits() as u32).unwrap_or(char::REPLACEMENT_CHARACTER)),
            _ if let Some(number) = value.as_float() => format!("{number:?}"),
            _ if let Some(number) = self.as_integer(value) => number.to_string(),
            _ if let Some(name) = value.as_symbol() => format!(":{:.LONGEST_BRIEF_NAME$}", self.text(name)),
            _ if let Some(module) = value.as_module() => self.module_path(module),
            Type::STRING => self.no_gc(|rt| {
                let bytes = rt.as_text(value).map_or(&[][..], Text::peek);
                let shown = String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_BRIEF_STRING)]);
                format!("{shown:?}{}", if bytes.len() > LONGEST_BRIEF_STRING { "…" } else { "" })
            }),
            _ if let Some(function) = declaration.filter(|it| it.role == Role::Function) => {
                self.text(function.name).to_owned()
            }
            ty if depth == 0 || self.layout(ty).is_mutable() => format!("<{}>", type_text(ty)),
            ty => {
                let text = |field: Option<Value>| {
                    field.map_or("#undef".to_owned(), |it| self.brief_text_within(it, depth - 1))
                };
                let mut fields: Vec<String> = self.fields(value).take(MOST_BRIEF_FIELDS).map(text).collect();
                fields.extend((self.fields(value).len() > MOST_BRIEF_FIELDS).then(|| "…".to_owned()));
                match (self.is_tuple(value), &fields[..]) {
                    (true, [only]) => format!("({only},)"),
                    (true, _) => format!("({})", fields.join(", ")),
                    (false, _) => format!("{}({})", type_text(ty), fields.join(", ")),
                }
            }
        }
    }
}

/// How a stream wants types to be named.
pub struct Viewpoint<'a> {
    pub rt: &'a Runtime,
    /// The names that it sees need no path.
    pub module: Option<ModuleId>,
    /// Compact text has no paths at all, and text that is expressly not compact has no aliases.
    pub is_compact: Option<bool>,
    /// A program's methods of `show` for types are used for parameters.
    pub uses_show: bool,
    /// The type was written in this module, whose aliases for long unions are then used.
    pub home: Option<ModuleId>,
}

impl Viewpoint<'_> {
    pub fn main(rt: &Runtime) -> Viewpoint<'_> {
        Viewpoint { rt, module: Some(rt.main), is_compact: None, uses_show: false, home: None }
    }

    /// What `repr` gives, unless it throws.
    fn shown(&self, value: Value) -> Option<String> {
        // Making a message must not collect.
        let shown = self.rt.no_gc(|rt| rt.call(&[rt.base("repr")?, value]));
        self.rt.copy_text(shown.map_err(|thrown| drop(self.rt.take_exception(thrown))).ok()?)
    }

    /// The constants that a module has defined so far, and whose values are types.
    fn type_constants(&self, module: ModuleId) -> impl Iterator<Item = (Symbol, Type)> {
        let rt = self.rt;
        rt.names_in(module).into_iter().filter_map(move |name| {
            let Meaning::Constant(value) = rt.meaning(rt.binding_of(module, name))? else { return None };
            Some((name, rt.types.as_type_singleton(value.ty())?))
        })
    }

    /// The path that a name of `home` needs, unless the bare name means a constant that `is_meant`.
    fn path_to(&self, home: ModuleId, name: Symbol, is_meant: impl Fn(Value) -> bool) -> String {
        let rt = self.rt;
        let is_visible = |module| {
            let resolved = rt.resolve(rt.binding_of(module, name), rt.latest_world());
            let resolved = resolved.map_err(|thrown| drop(rt.take_exception(thrown)));
            matches!(resolved, Ok(Resolved::Constant(value)) if is_meant(value))
        };
        match self.is_compact == Some(true) || self.module.is_some_and(|module| module == home || is_visible(module)) {
            true => String::new(),
            false => rt.module_path(home) + ".",
        }
    }
}

impl Naming for Viewpoint<'_> {
    fn path(&self, declaration: &Declaration) -> String {
        let wrapper = declaration.wrapper;
        let is_meant = |value: Value| value.ty() == wrapper || self.rt.as_type(value) == Some(wrapper);
        self.path_to(ModuleId::from_u32(declaration.module), declaration.name, is_meant)
    }

    fn module_name(&self, module: u32) -> String {
        self.rt.text(self.rt.module(ModuleId::from_u32(module)).name).to_owned()
    }

    fn own_text(&self, ty: Type) -> Option<String> {
        let rt = self.rt;
        let is_programs = || {
            let call = [rt.base("show")?.ty(), rt.type_argument(rt.base("IOBuffer")?), rt.types.type_of_type(ty)];
            Ok(matches!(rt.dispatch(&call, false, rt.world())?,
                Dispatch::Found(found) if !rt.properties(rt.method(found.method).module).is_built_in))
        };
        let is_programs = self.uses_show
            && is_programs().unwrap_or_else(|thrown| {
                drop(rt.take_exception(thrown));
                false
            });
        is_programs.then(|| self.shown(rt.type_value(ty))).flatten()
    }

    fn uses_aliases(&self) -> bool {
        self.is_compact != Some(false)
    }

    fn aliases(&self, module: u32) -> Vec<(String, Type)> {
        let rt = self.rt;
        let module = ModuleId::from_u32(module);
        let alias = |(name, ty): (Symbol, Type)| {
            (self.path_to(module, name, |meant| rt.as_type(meant) == Some(ty)) + rt.text(name), ty)
        };
        let constants = self.type_constants(module);
        constants.filter(|&(name, _)| module == rt.main || rt.is_exported(module, name)).map(alias).collect()
    }

    fn union_aliases(&self) -> Vec<(String, Type)> {
        let sorted = |module| {
            let constants = self.type_constants(module);
            let mut aliases: Vec<_> = constants.map(|(name, ty)| (self.rt.text(name).to_owned(), ty)).collect();
            aliases.sort();
            aliases
        };
        self.home.into_iter().flat_map(|home| [home, ModuleId::BASE]).flat_map(sorted).collect()
    }

    fn constant_text(&self, ty: Type, bytes: &[u8]) -> String {
        let rt = self.rt;
        let Some(value) = rt.plain_data(ty, bytes) else { return rt.type_text(ty) };
        self.shown(value).unwrap_or_else(|| rt.brief_text(value))
    }
}
