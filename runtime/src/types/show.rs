//! Types as text, the way Julia shows them.

use std::cmp::Ordering;

use super::{Category, Constant, Declaration, Role, Type, TypeKind, TypeName, Types};

/// Types that share parts can be exponentially long as text. Past this many bytes the rest is shown as `…`.
const MAX_TEXT: usize = 1 << 20;

/// A run of equal tuple elements at least this long is shown with its length.
const LONG_RUN: usize = 4;

/// Declared by the library, but by `Core` in Julia, which decides their place in a printed union.
const CORE_IN_JULIA: &str = "ArgumentError AssertionError BoundsError DivideError DomainError ErrorException \
    FieldError IO InexactError InterruptException MethodError OutOfMemoryError OverflowError Pair Ref \
    StackOverflowError TypeError UndefInitializer UndefKeywordError UndefRefError UndefVarError";

/// What printing a type needs to know about modules and values.
pub trait Naming {
    /// The name of a type or function, with its module's path unless it is visible without: `Main.Shapes.Circle`.
    fn qualified_name(&self, declaration: &Declaration) -> String;

    /// The bare name of a module. Members of a union are sorted by it.
    fn module_name(&self, module: u32) -> String;

    /// The text of a constant that is no `Int`, `Bool`, `Char` or `Symbol`.
    fn constant_text(&self, ty: Type, bytes: &[u8]) -> String;
}

impl Types {
    pub fn show(&self, ty: Type, names: &dyn Naming) -> String {
        let mut printer = Printer { types: self, names, text: String::new(), scope: Vec::new() };
        printer.show(ty);
        printer.text
    }

    /// The name that Julia has for arrays of this rank.
    pub(super) fn array_alias(&self, name: TypeName, params: &[Type]) -> Option<&'static str> {
        match (name, self.as_int(*params.get(1)?)?) {
            (TypeName::ARRAY, 1) => Some("Vector"),
            (TypeName::ARRAY, 2) => Some("Matrix"),
            (TypeName::DENSE_ARRAY, 1) => Some("DenseVector"),
            (TypeName::DENSE_ARRAY, 2) => Some("DenseMatrix"),
            (TypeName::ABSTRACT_ARRAY, 1) => Some("AbstractVector"),
            (TypeName::ABSTRACT_ARRAY, 2) => Some("AbstractMatrix"),
            _ => None,
        }
    }
}

struct Printer<'a> {
    types: &'a Types,
    names: &'a dyn Naming,
    text: String,
    /// The variables of the enclosing `where`s, with the names that they are shown by.
    scope: Vec<(Type, String)>,
}

impl Printer<'_> {
    fn put(&mut self, text: &str) {
        self.text.push_str(text);
    }

    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, show: impl Fn(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.put(", ");
            }
            show(self, item);
        }
    }

    fn show(&mut self, ty: Type) {
        if self.text.len() > MAX_TEXT || self.types.nested(|| self.show_with_vars(ty)).is_none() {
            self.put("…");
        }
    }

    fn show_with_vars(&mut self, ty: Type) {
        let (mut vars, body) = self.types.open(ty);
        let outer = self.scope.len();
        for &var in &vars {
            let name = self.var_name(var);
            let numbered = (1..).map(|number| format!("{name}{number}"));
            let unused = |name: &String| self.scope[outer..].iter().all(|(_, other)| other != name);
            let name = [name.clone()].into_iter().chain(numbered).find(unused).unwrap_or_default();
            self.scope.push((var, name));
        }
        self.show_body(body, &mut vars);
        if !vars.is_empty() {
            self.put(if vars.len() == 1 { " where " } else { " where {" });
            self.list(vars.iter().copied(), Self::show_bounded);
            self.put(if vars.len() == 1 { "" } else { "}" });
        }
        self.scope.truncate(outer);
    }

    /// Shows `ty`, and drops those of `vars` that then need no `where`.
    fn show_body(&mut self, ty: Type, vars: &mut Vec<Type>) {
        match self.types.kind(ty) {
            TypeKind::Bottom => self.put("Union{}"),
            TypeKind::Data { name: TypeName::TUPLE, .. } if ty == Type::TUPLE => self.put("Tuple"),
            TypeKind::Data { name: TypeName::TUPLE, params } => self.show_tuple(params),
            TypeKind::Data { name, params } => self.show_instance(ty, *name, params, vars),
            TypeKind::Union(members) => {
                let mut members = members.to_vec();
                members.sort_by(|&a, &b| self.union_order(a, b));
                self.show_braced("Union", &members);
            }
            TypeKind::UnionAll { .. } => self.show(ty),
            TypeKind::Var { .. } if self.scope.iter().any(|(var, _)| *var == ty) => self.show_var_name(ty),
            TypeKind::Var { .. } => self.show_bounded(ty),
            TypeKind::Vararg { .. } if ty == Type::VARARG => self.put("Vararg"),
            kind @ TypeKind::Vararg { .. } => self.show_braced("Vararg", &kind.children()),
            TypeKind::Constant(Constant::Tuple(items)) => {
                self.put("(");
                self.list(items.iter().copied(), Self::show);
                self.put(if items.len() == 1 { ",)" } else { ")" });
            }
            TypeKind::Constant(Constant::Bits { ty: of, bytes }) => {
                let text = self.simple_constant(ty).unwrap_or_else(|| self.names.constant_text(*of, bytes));
                self.put(&text);
            }
        }
    }

    fn show_braced(&mut self, name: &str, params: &[Type]) {
        self.put(name);
        self.put("{");
        self.list(params.iter().copied(), Self::show);
        self.put("}");
    }

    fn show_tuple(&mut self, params: &[Type]) {
        let types = self.types;
        let run = params.iter().rev().take_while(|&param| Some(param) == params.last()).count();
        let (before, tail) = params.split_at(params.len() - run);
        let counted = match (tail.first(), types.elements(params)) {
            (Some(&element), _) if run >= LONG_RUN => Some((element, types.int_constant(run as i64))),
            (_, elements) => elements.repeated.zip(elements.count),
        };
        match counted {
            Some((element, count)) if before.is_empty() => self.show_braced("NTuple", &[count, element]),
            Some((element, count)) => {
                self.show_braced("Tuple", &[before, &[types.vararg(element, Some(count))]].concat());
            }
            None => self.show_braced("Tuple", params),
        }
    }

    fn show_instance(&mut self, ty: Type, name: TypeName, params: &[Type], vars: &mut Vec<Type>) {
        let types = self.types;
        let declaration = types.declaration(name);
        if name == TypeName::NAMED_TUPLE && self.show_named_tuple(ty) {
            return;
        }
        let aliased = |&element: &Type| types.is_var(element) || !types.has_free_vars(element);
        if let Some(alias) = types.array_alias(name, params).filter(|_| aliased(&params[0])) {
            self.put(alias);
            return self.show_params(&params[..1], &declaration.params, vars);
        }
        let text = self.names.qualified_name(declaration);
        match declaration.role {
            Role::Function => self.put(&format!("typeof({text})")),
            Role::Type | Role::Closure => {
                let bare = types.symbols.text(declaration.name);
                match text.strip_suffix(bare) {
                    Some(path) => self.put(&format!("{path}{}", identifier(bare))),
                    None => self.put(&text),
                }
            }
        }
        self.show_params(params, &declaration.params, vars);
    }

    /// Leaves out trailing parameters that are as `declared`, and writes anonymous variables as their bound.
    fn show_params(&mut self, params: &[Type], declared: &[Type], vars: &mut Vec<Type>) {
        let types = self.types;
        let mut shown = params.len();
        let mut inline = Vec::new();
        for (index, &param) in params.iter().enumerate().rev() {
            let uses = params.iter().filter(|&&other| types.mentions(other, param)).count();
            if vars.last() != Some(&param) || uses > 1 {
                continue;
            }
            let (lower, upper) = types.bounds(param);
            if index + 1 == shown && (lower, upper) == types.bounds(declared[index]) {
                shown = index;
            } else if types.is_anonymous(param) && (lower == Type::BOTTOM || upper == Type::ANY) {
                inline.push(param);
            } else {
                continue;
            }
            vars.pop();
        }
        if shown == 0 {
            return;
        }
        self.put("{");
        self.list(params[..shown].iter().copied(), |printer, param| {
            let (relation, ty) = match types.bounds(param) {
                _ if !inline.contains(&param) => ("", param),
                (Type::BOTTOM, upper) => ("<:", upper),
                (lower, _) => (">:", lower),
            };
            printer.put(relation);
            printer.show(ty);
        });
        self.put("}");
    }

    /// Uses the `@NamedTuple` form if the names and the types are both known.
    fn show_named_tuple(&mut self, ty: Type) -> bool {
        let types = self.types;
        let (names, fields) = (types.field_names(ty), types.field_types(ty));
        let known = |&param: &Type| matches!(types.kind(param), TypeKind::Constant(_) | TypeKind::Data { .. });
        if !types.params(ty).iter().all(known)
            || names.len() != fields.len()
            || types.elements(fields).repeated.is_some()
        {
            return false;
        }
        self.put("@NamedTuple{");
        self.list(names.iter().zip(fields), |printer, (&name, &field)| {
            printer.put(&identifier(types.symbols.text(name)));
            if field != Type::ANY {
                printer.put("::");
                printer.show(field);
            }
        });
        self.put("}");
        true
    }

    fn var_name(&self, var: Type) -> String {
        match self.types.kind(var) {
            TypeKind::Var { name, .. } => self.types.symbols.text(*name).to_owned(),
            _ => String::new(),
        }
    }

    fn show_var_name(&mut self, var: Type) {
        let in_scope = self.scope.iter().rfind(|(other, _)| *other == var).map(|(_, name)| name.clone());
        self.put(&identifier(&in_scope.unwrap_or_else(|| self.var_name(var))));
    }

    fn show_bounded(&mut self, var: Type) {
        let (lower, upper) = self.types.bounds(var);
        if lower != Type::BOTTOM && upper != Type::ANY {
            self.show_bound(lower);
            self.put("<:");
        }
        self.show_var_name(var);
        if upper != Type::ANY {
            self.put("<:");
            self.show_bound(upper);
        } else if lower != Type::BOTTOM {
            self.put(">:");
            self.show_bound(lower);
        }
    }

    fn show_bound(&mut self, bound: Type) {
        let is_wrapper = self.types.name_of(bound).is_some_and(|name| self.types.declaration(name).wrapper == bound);
        let parenthesized = matches!(self.types.kind(bound), TypeKind::UnionAll { .. }) && !is_wrapper;
        self.put(if parenthesized { "(" } else { "" });
        self.show(bound);
        self.put(if parenthesized { ")" } else { "" });
    }

    fn simple_constant(&self, constant: Type) -> Option<String> {
        let types = self.types;
        if let Some(symbol) = types.as_symbol(constant) {
            let text = types.symbols.text(symbol);
            let bare = is_name(text) && !matches!(text, "true" | "false");
            return Some(if bare { format!(":{text}") } else { format!("Symbol({text:?})") });
        }
        if let Some(code) = types.bytes_of(constant, Type::CHAR).map(u32::from_le_bytes) {
            return char::from_u32(code).filter(|c| !c.is_control()).map(|c| format!("{c:?}"));
        }
        let boolean = types.bytes_of(constant, Type::BOOL).map(|[byte]| (byte != 0).to_string());
        boolean.or_else(|| types.as_int(constant).map(|value| value.to_string()))
    }

    /// Julia lists singletons, then plain data, then other instances, then `where` types, each group by name.
    fn union_order(&self, a: Type, b: Type) -> Ordering {
        let group = |ty| match self.types.kind(ty) {
            TypeKind::Data { .. } => self.data_group(ty, &mut 256),
            TypeKind::UnionAll { .. } => Group::UnionAll,
            _ => Group::Var,
        };
        let key = |ty| {
            let mut key = Vec::new();
            self.name_key(self.types.body(ty), &mut key);
            key
        };
        group(a).cmp(&group(b)).then_with(|| key(a).cmp(&key(b)))
    }

    /// Looks at no more than `budget` fields, since fields may nest without end.
    fn data_group(&self, ty: Type, budget: &mut u32) -> Group {
        let types = self.types;
        let Some(name) = types.name_of(ty).filter(|_| types.is_concrete(ty) && *budget > 0) else {
            return Group::Other;
        };
        *budget -= 1;
        match types.declaration(name).category {
            Category::Primitive { .. } if ty != Type::SYMBOL && ty != Type::MODULE => Group::Bits,
            Category::Struct => {
                let fields = types.field_types(ty).iter().map(|&field| self.data_group(field, budget));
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
            if key.len() < 64 {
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

/// Whether `text` is an identifier or an operator.
fn is_name(text: &str) -> bool {
    const OPERATORS: &str = "+ - * / \\ ^ % // ÷ < > <= >= == === != !== ≤ ≥ ≠ ! & | ⊻ ~ << >> >>> => <: >: |> ∘ ∈ ∉";
    let is_start = |c: char| c.is_alphabetic() || c == '_';
    let is_word = text.starts_with(is_start) && text.chars().all(|c| is_start(c) || c.is_numeric() || c == '!');
    is_word || OPERATORS.split(' ').any(|operator| operator == text)
}

fn identifier(text: &str) -> String {
    if is_name(text) { text.to_owned() } else { format!("var\"{text}\"") }
}
