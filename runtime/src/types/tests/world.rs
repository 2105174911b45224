//! A small world of declarations for the tests, and a reader for types written in Julia's syntax.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use crate::symbol::Symbols;
use crate::types::{Category, Constant, Declaration, Naming, Role, Type, TypeFault, Types};

const ALIASES: &[(&str, &str)] = &[
    ("Vector", "Array{T,1} where T"),
    ("Matrix", "Array{T,2} where T"),
    ("AbstractVector", "AbstractArray{T,1} where T"),
    ("AbstractMatrix", "AbstractArray{T,2} where T"),
    ("NTuple", "Tuple{Vararg{T,N}} where {N,T}"),
];

/// Category, name, parameters and supertype.
const DECLARATIONS: &[(Category, &str, &str, &str)] = &[
    (Category::Abstract, "Animal", "{}", "Any"),
    (Category::Struct, "Dog", "{}", "Animal"),
    (Category::Struct, "Cat", "{}", "Animal"),
    (Category::Abstract, "Source", "{T}", "Any"),
    (Category::Struct, "Cell", "{T}", "Source{T}"),
    (Category::Struct, "Rows", "{T}", "Source{Vector{T}}"),
    (Category::Struct, "Crate", "{}", "Source{Int}"),
    (Category::Struct, "Two", "{A,B}", "Any"),
    (Category::Struct, "Ratio", "{T<:Integer}", "Real"),
    (Category::Struct, "Span", "{T<:Real}", "AbstractVector{T}"),
    (Category::Struct, "Nest", "{T,V<:AbstractVector{T}}", "Any"),
];

pub struct World {
    pub symbols: Rc<Symbols>,
    pub types: Types,
    globals: RefCell<HashMap<String, Type>>,
}

impl World {
    pub fn new() -> World {
        let symbols = Rc::new(Symbols::new());
        let world = World { types: Types::new(symbols.clone()), symbols, globals: RefCell::default() };
        for (name, text) in ALIASES {
            world.define(name, world.ty(text));
        }
        for &(category, name, params, supertype) in DECLARATIONS {
            let mut reader = Reader { world: &world, rest: params, scope: Vec::new() };
            let vars = reader.where_clause();
            let declared = world.types.declare(world.symbols.intern(name), 1, category, Role::Type, &vars);
            world.define(name, world.types.declaration(declared).wrapper);
            reader.rest = supertype;
            world.types.set_supertype(declared, reader.ty().unwrap()).unwrap();
            world.types.set_fields(declared, Vec::new(), 0);
        }
        world
    }

    pub fn define(&self, name: &str, ty: Type) {
        self.globals.borrow_mut().insert(name.into(), ty);
    }

    pub fn try_ty(&self, text: &str) -> Result<Type, TypeFault> {
        Reader { world: self, rest: text, scope: Vec::new() }.ty()
    }

    pub fn ty(&self, text: &str) -> Type {
        self.try_ty(text).unwrap_or_else(|fault| panic!("{text}: {fault:?}"))
    }

    /// Reads `(A, B) where {T, S}`.
    pub fn signature(&self, text: &str) -> Type {
        let (params, vars) = text.split_at(text.rfind(')').unwrap() + 1);
        let mut reader = Reader { world: self, rest: vars, scope: Vec::new() };
        let vars = if reader.eat("where") { reader.where_clause() } else { Vec::new() };
        reader.rest = &params[1..];
        self.types.signature(&vars, &reader.list(")", Reader::ty).unwrap())
    }

    pub fn show(&self, ty: Type) -> String {
        self.types.show(ty, self)
    }
}

impl Naming for World {
    fn path(&self, _: &Declaration) -> String {
        String::new()
    }

    fn module_name(&self, module: u32) -> String {
        ["Core", "Main"][module as usize].into()
    }

    fn aliases(&self, _: u32) -> Vec<(String, Type)> {
        self.globals
            .borrow()
            .clone()
            .into_iter()
            .filter(|(name, _)| ALIASES.iter().all(|(base, _)| base != name))
            .collect()
    }

    fn constant_text(&self, _: Type, bytes: &[u8]) -> String {
        format!("{bytes:?}")
    }
}

struct Reader<'a> {
    world: &'a World,
    rest: &'a str,
    scope: Vec<(&'a str, Type)>,
}

impl<'a> Reader<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self) -> &'a str {
        let rest = self.rest.trim_start();
        let word;
        (word, self.rest) = rest.split_at(rest.find(|c: char| !c.is_alphanumeric() && c != '-').unwrap_or(rest.len()));
        assert!(!word.is_empty(), "expected a name at `{rest}`");
        word
    }

    fn list(
        &mut self,
        end: &str,
        mut item: impl FnMut(&mut Self) -> Result<Type, TypeFault>,
    ) -> Result<Vec<Type>, TypeFault> {
        let mut items = Vec::new();
        while !self.eat(end) {
            items.push(item(self)?);
            self.eat(",");
        }
        Ok(items)
    }

    /// The text up to the first of `ends` that stands outside all brackets.
    fn until(&self, ends: &[&str]) -> &'a str {
        let mut depth = 0;
        let end = self.rest.char_indices().find(|&(at, c)| {
            let found = depth == 0 && ends.iter().any(|end| self.rest[at..].starts_with(end));
            depth += i32::from("({".contains(c)) - i32::from(")}".contains(c));
            found
        });
        &self.rest[..end.map_or(self.rest.len(), |(at, _)| at)]
    }

    fn ty(&mut self) -> Result<Type, TypeFault> {
        let body = self.until(&[" where ", ",", ")", "}"]);
        self.rest = &self.rest[body.len()..];
        let outer = self.scope.len();
        let vars = if self.eat("where") { self.where_clause() } else { Vec::new() };
        let body = Reader { world: self.world, rest: body, scope: self.scope.clone() }.application()?;
        self.scope.truncate(outer);
        Ok(self.world.types.close(&vars, body))
    }

    fn where_clause(&mut self) -> Vec<Type> {
        if self.eat("{") { self.list("}", Self::var).unwrap() } else { vec![self.var().unwrap()] }
    }

    fn var(&mut self) -> Result<Type, TypeFault> {
        let mut lower = Type::BOTTOM;
        let mut upper = Type::ANY;
        let first = self.until(&["<:", ",", ")", "}"]);
        if let Some(rest) = self.rest[first.len()..].strip_prefix("<:")
            && rest.trim_start_matches(char::is_alphanumeric).starts_with("<:")
        {
            lower = self.application()?;
            self.eat("<:");
        }
        let name = self.word();
        if self.eat("<:") {
            upper = self.application()?;
        } else if self.eat(">:") {
            lower = self.application()?;
        }
        let var = self.world.types.var(self.world.symbols.intern(name), lower, upper);
        self.scope.push((name, var));
        Ok(var)
    }

    fn application(&mut self) -> Result<Type, TypeFault> {
        let World { types, symbols, .. } = self.world;
        let mut ty = self.atom()?;
        while self.eat("{") {
            let mut vars = Vec::new();
            let params = self.list("}", |reader| {
                let (lower, upper) = match (reader.eat(">:"), reader.eat("<:")) {
                    (true, _) => (reader.ty()?, Type::ANY),
                    (_, true) => (Type::BOTTOM, reader.ty()?),
                    _ => return reader.ty(),
                };
                vars.push(types.var(symbols.intern(&format!("#s{}", vars.len())), lower, upper));
                Ok(vars[vars.len() - 1])
            })?;
            ty = types.close(&vars, types.apply(ty, &params)?);
        }
        Ok(ty)
    }

    fn atom(&mut self) -> Result<Type, TypeFault> {
        let World { types, symbols, globals } = self.world;
        if self.eat("(") {
            let items = self.list(")", Self::ty)?;
            return Ok(match *items {
                [only] if types.as_symbol(only).is_none() => only,
                _ => types.constant(Constant::Tuple(items.into())),
            });
        }
        if self.eat(":") {
            return Ok(types.symbol_constant(symbols.intern(self.word())));
        }
        let word = self.word();
        let local = self.scope.iter().rfind(|(name, _)| *name == word).map(|&(_, var)| var);
        let known = local.or_else(|| globals.borrow().get(word).copied()).or_else(|| types.builtin_named(word));
        Ok(known.unwrap_or_else(|| types.int_constant(word.parse().unwrap_or_else(|_| panic!("unknown name {word}")))))
    }
}
