//! Types as text, the way Julia shows them.

mod aliases;
mod order;

use fourtrack_lang::{is_identifier, is_operator, is_syntactic_operator};

use self::aliases::Alias;
use super::{Constant, Declaration, Role, Type, TypeKind, TypeName, Types};

/// Types that share parts can be exponentially long as text. Past this many bytes the rest is shown as `…`.
const MAX_TEXT: usize = 1 << 20;

/// A run of equal tuple elements at least this long is shown with its length.
const LONG_RUN: usize = 4;

/// What printing a type needs to know about modules and values.
pub trait Naming {
    /// What precedes the name of a type or function, such as `Main.Shapes.`. It is empty if the name is visible without.
    fn path(&self, declaration: &Declaration) -> String;

    /// The bare name of a module. Members of a union are sorted by it.
    fn module_name(&self, module: u32) -> String;

    /// The text of a constant that is no `Int`, `Bool`, `Char` or `Symbol`.
    fn constant_text(&self, ty: Type, bytes: &[u8]) -> String;

    /// The text of a type within another, if the program has its own way to show it.
    fn own_text(&self, _ty: Type) -> Option<String> {
        None
    }

    fn uses_aliases(&self) -> bool {
        true
    }

    /// The constants of a program's module whose values are types, by qualified name: all those of `Main`, and the
    /// exported ones of another module. A type declared in `module` is shown by the alias that fits it.
    fn aliases(&self, _module: u32) -> Vec<(String, Type)> {
        Vec::new()
    }

    /// Further constants by which a long union may be shown, the preferred ones first. Julia's own text has none.
    fn union_aliases(&self) -> Vec<(String, Type)> {
        Vec::new()
    }
}

impl Types {
    pub fn show(&self, ty: Type, names: &dyn Naming) -> String {
        self.show_within(ty, names, MAX_TEXT)
    }

    /// Past `length` bytes, the rest is shown as `…`.
    pub fn show_within(&self, ty: Type, names: &dyn Naming, length: usize) -> String {
        let mut printer = Printer { types: self, names, length, text: String::new(), scope: Vec::new() };
        printer.show(ty);
        printer.text
    }

    /// Shows a type that stands within the `where`s of these variables.
    pub fn show_under(&self, ty: Type, bound: &[Type], names: &dyn Naming) -> String {
        let mut printer = Printer { types: self, names, length: MAX_TEXT, text: String::new(), scope: Vec::new() };
        printer.scope = bound.iter().map(|&var| (var, printer.var_name(var))).collect();
        printer.show(ty);
        printer.text
    }

    /// The members of a union, in the order in which Julia keeps them.
    pub fn listed_members(&self, ty: Type, names: &dyn Naming) -> Vec<Type> {
        let printer = Printer { types: self, names, length: 0, text: String::new(), scope: Vec::new() };
        let mut members: Vec<Type> = self.members(ty).collect();
        members.sort_by_cached_key(|&member| printer.place_in_text(member));
        members
    }
}

struct Printer<'a> {
    types: &'a Types,
    names: &'a dyn Naming,
    length: usize,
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
            if self.text.len() > self.length || !self.types.step(1) {
                return self.put("…");
            }
            show(self, item);
        }
    }

    fn show(&mut self, ty: Type) {
        let is_within = !self.text.is_empty() && self.types.is_type(ty) && !self.types.has_free_vars(ty);
        if let Some(text) = (is_within && self.text.len() <= self.length).then(|| self.names.own_text(ty)).flatten() {
            return self.put(&text);
        }
        if self.text.len() > self.length || self.types.nested(|| self.show_with_vars(ty)).is_none() {
            self.put("…");
        }
    }

    fn show_with_vars(&mut self, ty: Type) {
        let (mut vars, body) = self.types.open(ty);
        let outer = self.scope.len();
        for &var in &vars {
            let name = self.var_name(var);
            let numbered = (1..).map(|number| format!("{name}{number}"));
            let taken = &self.scope[outer..];
            let unused = |name: &String| !self.types.step(taken.len()) || taken.iter().all(|(_, other)| other != name);
            let name = (name != "_").then(|| name.clone()).into_iter().chain(numbered).find(unused).unwrap_or_default();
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
        if let Some(alias) = self.alias_for(ty) {
            return self.show_alias(&alias, vars);
        }
        match self.types.kind(ty) {
            TypeKind::Bottom => self.put("Union{}"),
            TypeKind::Data { name: TypeName::TUPLE, .. } if ty == Type::TUPLE => self.put("Tuple"),
            TypeKind::Data { name: TypeName::TUPLE, params } => self.show_tuple(params),
            TypeKind::Data { name, params } => self.show_instance(ty, *name, params, vars),
            TypeKind::Union(members) => self.show_union(members),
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

    fn show_alias(&mut self, alias: &Alias, vars: &mut Vec<Type>) {
        self.put(&alias.name);
        self.show_params(&alias.params, &alias.vars, vars);
    }

    fn show_union(&mut self, members: &[Type]) {
        let (mut plain, aliased) = self.split_aliased(members);
        plain.sort_by_cached_key(|&member| self.place_in_text(member));
        let (types, vars) = plain.split_at(plain.partition_point(|&member| !self.types.is_var(member)));
        self.show_braced("Union", &[types, &aliased, vars].concat());
    }

    fn show_tuple(&mut self, params: &[Type]) {
        let types = self.types;
        let run = params.iter().rev().take_while(|&param| Some(param) == params.last()).count();
        let (before, tail) = params.split_at(params.len() - run);
        let counted = match (tail.first(), types.elements(params)) {
            (Some(&element), _) if run >= LONG_RUN => Some((element, types.int_constant(run as i64))),
            (_, elements) => elements.repeated.zip(elements.count),
        };
        match counted.filter(|&(element, _)| !matches!(types.kind(element), TypeKind::Constant(_))) {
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
        let path = self.names.path(declaration);
        let bare = types.symbols.text(declaration.name);
        match declaration.role {
            Role::Function if !path.is_empty() && is_operator(bare) => {
                self.put(&format!("typeof({path}{})", quoted(bare)))
            }
            Role::Function => self.put(&format!("typeof({path}{})", spelled_name(bare))),
            Role::Type | Role::Closure => self.put(&(path + &spelled_name(bare))),
        }
        self.show_params(params, &declaration.params, vars);
    }

    /// Leaves out trailing parameters that are as `declared`, and writes anonymous variables as their bound.
    fn show_params(&mut self, params: &[Type], declared: &[Type], vars: &mut Vec<Type>) {
        let types = self.types;
        let mut shown = params.len();
        let mut inline = Vec::new();
        for (index, &param) in params.iter().enumerate().rev() {
            let uses = || params.iter().filter(|&&other| types.mentions(other, param)).count();
            if vars.last() != Some(&param) || uses() > 1 {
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
        let names = types.field_names(ty);
        let fields = types.field_types(ty);
        let known = |&param: &Type| matches!(types.kind(param), TypeKind::Constant(_) | TypeKind::Data { .. });
        if !types.params(ty).iter().all(known)
            || names.len() != fields.len()
            || types.elements(fields).repeated.is_some()
        {
            return false;
        }
        self.put("@NamedTuple{");
        self.list(names.iter().zip(fields), |printer, (&name, &field)| {
            printer.put(&spelled_name(types.symbols.text(name)));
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
        self.put(&spelled_name(&in_scope.unwrap_or_else(|| self.var_name(var))));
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
        let parenthesized =
            matches!(self.types.kind(bound), TypeKind::UnionAll { .. }) && !self.types.is_wrapper(bound);
        self.put(if parenthesized { "(" } else { "" });
        self.show(bound);
        self.put(if parenthesized { ")" } else { "" });
    }

    fn simple_constant(&self, constant: Type) -> Option<String> {
        let types = self.types;
        if let Some(symbol) = types.as_symbol(constant) {
            return Some(quoted(types.symbols.text(symbol)));
        }
        if let Some(code) = types.bytes_of(constant, Type::CHAR).map(u32::from_le_bytes) {
            return char::from_u32(code).filter(|c| !c.is_control()).map(|c| format!("{c:?}"));
        }
        let boolean = types.bytes_of(constant, Type::BOOL).map(|[byte]| (byte != 0).to_string());
        boolean.or_else(|| types.as_int(constant).map(|value| value.to_string()))
    }
}

/// A name as code spells it.
pub fn spelled_name(text: &str) -> String {
    let is_plain = is_identifier(text) || is_operator(text) && !is_syntactic_operator(text);
    if is_plain { text.to_owned() } else { format!("var\"{text}\"") }
}

/// A symbol as code spells it.
fn quoted(text: &str) -> String {
    match text {
        ":" | "::" | ":=" | "=" | "==" | "===" | "=>" => format!(":({text})"),
        _ if is_identifier(text) || is_operator(text) && !text.starts_with('\'') => format!(":{text}"),
        _ => format!("Symbol({text:?})"),
    }
}
