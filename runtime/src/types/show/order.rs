//! The order in which Julia lists the members of a union.

use super::Printer;
use crate::types::{Category, Role, Type, TypeKind};

/// Declared by the library, but by `Core` in Julia, which decides their place in a printed union.
const CORE_IN_JULIA: &str = "ArgumentError AssertionError BoundsError DivideError DomainError ErrorException \
    FieldError IO InexactError InterruptException MethodError OutOfMemoryError OverflowError Pair Ref \
    StackOverflowError TypeError UndefInitializer UndefKeywordError UndefRefError UndefVarError";

impl Printer<'_> {
    /// Julia lists singletons, then plain data, then other instances, then `where` types, each group by name.
    pub(super) fn place_in_text(&self, member: Type) -> impl Ord + use<> {
        let group = match self.types.kind(member) {
            TypeKind::Data { .. } => self.data_group(member, &mut 256),
            TypeKind::UnionAll { .. } => Group::UnionAll,
            _ => Group::Var,
        };
        let mut names = Vec::new();
        self.name_key(self.types.body(member), &mut names);
        (group, names)
    }

    /// Looks at no more than `budget` fields, since fields may nest without end.
    fn data_group(&self, ty: Type, budget: &mut u32) -> Group {
        let types = self.types;
        let Some(name) = types.name_of(ty).filter(|_| types.is_concrete(ty) && *budget > 0 && types.step(1)) else {
            return Group::Other;
        };
        *budget -= 1;
        match types.declaration(name).category {
            Category::Primitive { .. } if ty != Type::SYMBOL && ty != Type::MODULE => Group::Bits,
            Category::Struct => {
                let fields = types.field_types(ty).iter().take(256).map(|&field| self.data_group(field, budget));
                fields.max().unwrap_or(Group::Singleton)
            }
            _ => Group::Other,
        }
    }

    /// The module and name of `ty`, followed by those of its first parameters.
    fn name_key(&self, ty: Type, key: &mut Vec<String>) {
        let TypeKind::Data { name, params } = self.types.kind(ty) else { return key.push("\u{10ffff}".into()) };
        let declaration = self.types.declaration(*name);
        let name = self.types.symbols.text(declaration.name);
        let module = self.names.module_name(declaration.module);
        let in_core = module == "Base" && CORE_IN_JULIA.split(' ').any(|core| core == name);
        key.push(if in_core { "Core".into() } else { module });
        key.push(if declaration.role == Role::Function { format!("#{name}") } else { name.into() });
        for &param in params.iter().take(3) {
            if key.len() < 64 && self.types.step(1) {
                self.name_key(param, key);
            }
        }
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Singleton,
    Bits,
    Other,
    UnionAll,
    Var,
}
