//! Text for types, modules and values, as far as Rust code needs it. The library's `show` does the rest.

use crate::types::{Declaration, Naming, Role};
use crate::{Meaning, ModuleId, Resolved, Runtime, Symbol, Text, Type, Value};

const LONGEST_BRIEF_STRING: usize = 1000;
const LONGEST_BRIEF_NAME: usize = 2000;
const MOST_BRIEF_FIELDS: usize = 32;

impl Runtime {
    /// A type as Julia shows it.
    pub fn type_text(&self, ty: Type) -> String {
        self.types.show(ty, self)
    }

    /// A module's name after those of its parents: `Main.Shapes`.
    pub fn module_path(&self, module: ModuleId) -> String {
        let parent = |&id: &ModuleId| Some(self.module(id).parent).filter(|&parent| parent != id);
        let mut names: Vec<&str> =
            std::iter::successors(Some(module), parent).map(|id| self.text(self.module(id).name)).collect();
        names.reverse();
        names.join(".")
    }

    /// A short text for a value, made without running script code.
    pub fn brief_text(&self, value: Value) -> String {
        self.brief_text_within(value, 3)
    }

    fn brief_text_within(&self, value: Value, depth: u32) -> String {
        let type_text = |ty| self.types.show_within(ty, self, LONGEST_BRIEF_NAME);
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

    /// Whether the bare name means this declaration in `Main`.
    fn is_visible(&self, declaration: &Declaration) -> bool {
        self.meaning_in_main(declaration.name)
            .is_some_and(|value| value.ty() == declaration.wrapper || self.as_type(value) == Some(declaration.wrapper))
    }

    /// The constant that a bare name is in `Main`.
    fn meaning_in_main(&self, name: Symbol) -> Option<Value> {
        let resolved = self.resolve(self.binding_of(self.main, name), self.latest_world());
        match resolved.map_err(|thrown| drop(self.take_exception(thrown))) {
            Ok(Resolved::Constant(value)) => Some(value),
            _ => None,
        }
    }
}

impl Naming for Runtime {
    fn qualified_name(&self, declaration: &Declaration) -> String {
        let module = ModuleId::from_u32(declaration.module);
        let name = self.text(declaration.name);
        match declaration.role {
            Role::Closure => format!("var\"{name}\""),
            _ if module == self.main || self.is_visible(declaration) => name.to_owned(),
            _ => format!("{}.{name}", self.module_path(module)),
        }
    }

    fn module_name(&self, module: u32) -> String {
        self.text(self.module(ModuleId::from_u32(module)).name).to_owned()
    }

    fn aliases(&self, module: u32) -> Vec<(String, Type)> {
        let module = ModuleId::from_u32(module);
        let alias = |name: Symbol| {
            let Meaning::Constant(value) = self.meaning(self.binding_of(module, name))? else { return None };
            let ty = self.types.as_type_singleton(value.ty())?;
            let is_visible = module == self.main || self.meaning_in_main(name) == Some(value);
            let path = if is_visible { String::new() } else { self.module_path(module) + "." };
            Some((path + self.text(name), ty))
        };
        let names = self.names_in(module).into_iter();
        names.filter(|&name| module == self.main || self.is_exported(module, name)).filter_map(alias).collect()
    }

    fn constant_text(&self, ty: Type, bytes: &[u8]) -> String {
        let Some(value) = self.plain_data(ty, bytes) else { return self.type_text(ty) };
        // Making a message must not collect.
        let shown = self.no_gc(|rt| rt.call(&[rt.base("repr")?, value]));
        let shown = shown.map_err(|thrown| drop(self.take_exception(thrown))).ok();
        shown.and_then(|text| self.copy_text(text)).unwrap_or_else(|| self.brief_text(value))
    }
}
