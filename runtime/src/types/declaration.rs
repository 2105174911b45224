//! Declared types, and the supertypes and fields of their instances.
//!
//! A supertype or a field may mention the type being declared, so declaring takes three steps: `declare`,
//! `set_supertype` and `set_fields`. Instances work out their own supertype and fields on demand, because
//! `struct A{T}; x::A{A{T}}; end` has infinitely many.

use std::cell::{Cell, OnceCell};

use super::{Constant, Type, TypeFault, TypeKind, TypeName, Types};
use crate::symbol::Symbol;

/// The types of an instance's fields decide its layout, so they are kept even if the script is stopped meanwhile.
/// A stop waits this many steps for each of them. Past that, the field takes any value.
const STEPS_FOR_FIELDS: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Abstract,
    Struct,
    Mutable,
    Primitive {
        bytes: u32,
    },
    /// The runtime lays out its instances itself.
    Builtin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Type,
    /// The type of a named function, which shows as `typeof(name)`.
    Function,
    Closure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: Symbol,
    /// In terms of the declaration's parameters.
    pub ty: Type,
    /// Declared `const`.
    pub constant: bool,
    /// Declared `@atomic`.
    pub is_atomic: bool,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: Symbol,
    /// The declaring module. Zero is `Core`.
    pub module: u32,
    pub category: Category,
    pub role: Role,
    /// The variables that stand for the parameters.
    pub params: Box<[Type]>,
    /// The type that the bare name means: `Array{T,N} where {T,N}`.
    pub wrapper: Type,
    /// Empty until `set_fields`, and for tuples and named tuples.
    pub fields: Box<[Field]>,
    /// How many leading fields every constructor sets. It is `usize::MAX` for tuples and named tuples.
    pub always_set: usize,
}

/// A declaration at each of its steps.
pub(super) struct Declared {
    head: Declaration,
    supertype: Cell<Option<Type>>,
    with_fields: OnceCell<Declaration>,
}

impl Types {
    /// Starts a declaration. Until `set_supertype`, a function's or closure's supertype is `Function`, another's `Any`.
    pub fn declare(&self, name: Symbol, module: u32, category: Category, role: Role, params: &[Type]) -> TypeName {
        // The body comes next in the table, and then one `where` for each parameter.
        let wrapper = Type::from_index(self.next_type().index() + params.len() as u32);
        let name = self.add_declaration(name, module, category, role, params, wrapper);
        let body = self.add(TypeKind::Data { name, params: params.into() });
        if !params.is_empty() {
            self.instances.borrow_mut().insert([&[wrapper], params].concat().into(), body);
            self.bind_all(params, body);
        }
        name
    }

    pub(super) fn add_declaration(
        &self,
        name: Symbol,
        module: u32,
        category: Category,
        role: Role,
        params: &[Type],
        wrapper: Type,
    ) -> TypeName {
        let params = params.into();
        let head = Declaration { name, module, category, role, params, wrapper, fields: Box::default(), always_set: 0 };
        let supertype = Cell::new((role != Role::Type).then_some(Type::FUNCTION));
        TypeName(self.declarations.push(Declared { head, supertype, with_fields: OnceCell::new() }))
    }

    /// Sets the supertype, in terms of the declaration's parameters. Call it once, before the type is used.
    pub fn set_supertype(&self, name: TypeName, supertype: Type) -> Result<(), TypeFault> {
        let declaration = self.declaration(name);
        let refuse = |reason: &str| {
            let name = self.symbols.text(declaration.name);
            Err(TypeFault::Invalid(format!("invalid subtyping in definition of {name}: {reason}")))
        };
        let TypeKind::Data { name: parent, .. } = *self.kind(supertype) else {
            return refuse("the supertype must be an abstract type with all its parameters given");
        };
        if self.inherits(parent, name) {
            return refuse("a type cannot be its own supertype");
        }
        if parent == TypeName::TYPE {
            return refuse("`Type` cannot have new subtypes");
        }
        if self.declaration(parent).category != Category::Abstract {
            return refuse("only abstract types can have subtypes");
        }
        if self.free_vars(supertype).iter().any(|var| !declaration.params.contains(var)) {
            return refuse("the supertype mentions a variable that is not a parameter");
        }
        self.set_supertype_unchecked(name, supertype);
        Ok(())
    }

    pub(super) fn set_supertype_unchecked(&self, name: TypeName, supertype: Type) {
        self.declared(name).supertype.set(Some(supertype));
    }

    /// Sets the fields, in terms of the declaration's parameters. Only the first call has an effect.
    pub fn set_fields(&self, name: TypeName, fields: Vec<Field>, always_set: usize) {
        let declared = self.declared(name);
        declared.with_fields.get_or_init(|| Declaration { fields: fields.into(), always_set, ..declared.head.clone() });
    }

    #[inline]
    fn declared(&self, name: TypeName) -> &Declared {
        &self.declarations[name.0]
    }

    #[inline]
    pub fn declaration(&self, name: TypeName) -> &Declaration {
        let declared = self.declared(name);
        declared.with_fields.get().unwrap_or(&declared.head)
    }

    /// The supertype as it was declared, once it has been.
    pub(crate) fn supertype_as_declared(&self, name: TypeName) -> Option<Type> {
        self.declared(name).supertype.get()
    }

    fn declared_supertype(&self, name: TypeName) -> Type {
        self.supertype_as_declared(name).unwrap_or_else(|| {
            self.note_guess();
            Type::ANY
        })
    }

    /// All that have been declared so far.
    pub fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        self.named_declarations().map(|(_, declaration)| declaration)
    }

    pub(crate) fn named_declarations(&self) -> impl Iterator<Item = (TypeName, &Declaration)> {
        self.declarations.iter().map(|(number, _)| (TypeName(number), self.declaration(TypeName(number))))
    }

    /// The name of the declared supertype. `Any` has none.
    pub fn parent(&self, name: TypeName) -> Option<TypeName> {
        if name == TypeName::ANY { None } else { self.name_of(self.declared_supertype(name)) }
    }

    /// Whether `ancestor` is `name` or stands above it.
    pub fn inherits(&self, name: TypeName, ancestor: TypeName) -> bool {
        std::iter::successors(Some(name), |&name| self.parent(name)).any(|name| name == ancestor)
    }

    /// Julia's `supertype`. It is `Any` for what has no declaration, such as a union.
    pub fn supertype(&self, ty: Type) -> Type {
        let entry = self.entry(ty);
        if let Some(supertype) = entry.supertype.get() {
            return supertype;
        }
        let (supertype, certain) = self.with_certainty(|| match &entry.kind {
            TypeKind::Data { name, params } => {
                self.substitute(self.declared_supertype(*name), &self.declaration(*name).params, params)
            }
            TypeKind::UnionAll { .. } => {
                let (vars, body) = self.open(ty);
                self.close(&vars, self.supertype(body))
            }
            _ => Type::ANY,
        });
        entry.supertype.set(certain.then_some(supertype));
        supertype
    }

    /// The supertype of `ty`, or `ty` itself, that is an instance of `ancestor`.
    pub fn ancestor(&self, mut ty: Type, ancestor: TypeName) -> Option<Type> {
        if !self.inherits(self.name_of(ty)?, ancestor) {
            return None;
        }
        while self.name_of(ty)? != ancestor {
            if ty == Type::ANY {
                return None;
            }
            ty = self.supertype(ty);
        }
        Some(ty)
    }

    /// The types of the fields of a struct, a tuple or a named tuple. Other types have none.
    #[inline]
    pub fn field_types(&self, ty: Type) -> &[Type] {
        let entry = self.entry(ty);
        match &entry.kind {
            TypeKind::Data { name: TypeName::TUPLE, params } => params,
            TypeKind::Data { name: TypeName::NAMED_TUPLE, params } => match self.kind(params[1]) {
                TypeKind::Data { name: TypeName::TUPLE, params } => params,
                _ => &[],
            },
            TypeKind::Data { name, params } => match entry.field_types.get() {
                Some(types) => types,
                None => self.instantiate_fields(ty, *name, params),
            },
            _ => &[],
        }
    }

    fn instantiate_fields(&self, ty: Type, name: TypeName, params: &[Type]) -> &[Type] {
        let Some(declaration) = self.declared(name).with_fields.get() else { return &[] };
        self.ledger().charge(declaration.fields.len() * size_of::<Type>());
        let types = declaration.fields.iter().map(|field| self.substitute(field.ty, &declaration.params, params));
        self.entry(ty).field_types.get_or_init(|| self.allowing_steps(STEPS_FOR_FIELDS, || types.collect()))
    }

    /// The names of the fields of a struct or a named tuple, seen through any `where`.
    #[inline]
    pub fn field_names(&self, ty: Type) -> &[Symbol] {
        match self.entry(ty).field_names.get() {
            Some(names) => names,
            None => self.collect_field_names(ty),
        }
    }

    fn collect_field_names(&self, ty: Type) -> &[Symbol] {
        let names = match self.kind(self.body(ty)) {
            TypeKind::Data { name: TypeName::NAMED_TUPLE, params } => match self.kind(params[0]) {
                TypeKind::Constant(Constant::Tuple(names)) => {
                    names.iter().filter_map(|&name| self.as_symbol(name)).collect()
                }
                _ => return &[],
            },
            TypeKind::Data { name, .. } => match self.declared(*name).with_fields.get() {
                Some(declaration) => declaration.fields.iter().map(|field| field.name).collect(),
                None => return &[],
            },
            _ => return &[],
        };
        self.entry(ty).field_names.get_or_init(|| names)
    }
}
