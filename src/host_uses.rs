//! Finds the places where a script misuses the host's API: a name that a module lacks, a call that no method takes, and
//! a field that a parameter's type doesn't have.
//!
//! It reads the tree before macros are expanded. So it leaves out what is within a macro's call, and trusts a name only
//! if nothing in the script binds it.

use fourtrack_lang::{Diagnostic, Head, Kind, Literal, Name, Node, Recovered, is_updating};
use fourtrack_runtime::{Body, ModuleId, Outcome, Resolved, Type, Value as Raw};
use rustc_hash::FxHashSet;

use crate::FromValue;
use crate::realm::Bridge;
use crate::report::{nearest, signature_with_names};

/// A script that has one of these may define, or test for, anything at all.
const REFLECTION: [&str; 5] = ["eval", "@eval", "include_string", "isdefined", "getproperty"];

/// How the engine has come by the host's API.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Api {
    Registered,
    /// An editor has declared it from the host's definitions, so all that is not the library's is the host's.
    /// The editor has also read the included files, and knows the members of modules.
    Declared,
}

impl Bridge<'_> {
    pub(crate) fn misuses_of_host(self, module: ModuleId, code: &Recovered, api: Api) -> Outcome<Vec<Diagnostic>> {
        let hides_definitions = |name: &str| REFLECTION.contains(&name) || name == "include" && api == Api::Registered;
        if names_in(&code.tree).any(|name| hides_definitions(name)) {
            return Ok(Vec::new());
        }
        let mut finder = Finder {
            bridge: self.realm.bridge(),
            module,
            api,
            bound: bound_names(&code.tree),
            typed: Vec::new(),
            faults: Vec::new(),
        };
        finder.visit(&code.tree)?;
        // A call that is half typed has too few arguments.
        finder.faults.retain(|fault| !code.is_damaged(fault.span()));
        Ok(finder.faults)
    }
}

struct Finder<'a> {
    bridge: Bridge<'a>,
    module: ModuleId,
    api: Api,
    bound: FxHashSet<&'a Name>,
    /// The parameters around the place that have a declared type, and keep their value.
    typed: Vec<(&'a Name, Type)>,
    faults: Vec<Diagnostic>,
}

impl<'a> Finder<'a> {
    fn visit(&mut self, node: &'a Node) -> Outcome<()> {
        self.bridge.vm.check_stack()?;
        match (node.head(), node.args()) {
            (Some(Head::MacroCall), [name, .., documented]) if name.is_symbol("@doc") => return self.visit(documented),
            (Some(Head::Quote | Head::MacroCall | Head::Import | Head::Using), _) => return Ok(()),
            (Some(Head::Function | Head::Assign), [head, body]) if let Some(call) = signature_of(head) => {
                return self.visit_method(call, body);
            }
            (Some(Head::Do), [call, block]) if call.is_expr(Head::Call) => {
                self.check_call(call, &[Type::FUNCTION])?;
                return call.args().iter().chain([block]).try_for_each(|part| self.visit(part));
            }
            (Some(Head::Call), _) => self.check_call(node, &[])?,
            (Some(Head::Dot), _) => self.check_member(node)?,
            _ => {}
        }
        node.args().iter().try_for_each(|part| self.visit(part))
    }

    fn visit_method(&mut self, call: &'a Node, body: &'a Node) -> Outcome<()> {
        let outer = self.typed.len();
        let rebound = bound_names(body);
        for param in call.args().iter().skip(1) {
            if let Some([name, ty]) = param.args_of(Head::Decl)
                && let Some(name) = name.as_symbol().filter(|name| !rebound.contains(name))
                && let Some(ty) = self.constant(ty)?.and_then(|ty| self.bridge.vm.as_type(ty))
            {
                self.typed.push((name, ty));
            }
        }
        self.visit(body)?;
        self.typed.truncate(outer);
        Ok(())
    }

    /// The constant that a name or a path stands for.
    fn constant(&self, node: &Node) -> Outcome<Option<Raw>> {
        let vm = self.bridge.vm;
        vm.check_stack()?;
        let (module, name) = match (node.as_symbol(), member_of(node)) {
            (Some(name), _) => (Some(self.module), name),
            (_, Some((owner, name))) => (self.constant(owner)?.and_then(Raw::as_module), name),
            _ => return Ok(None),
        };
        let Some(module) = module.filter(|_| !self.bound.contains(name)) else { return Ok(None) };
        Ok(match vm.resolve(vm.binding_of(module, vm.symbol(name)), vm.latest_world())? {
            Resolved::Constant(value) => Some(value),
            _ => None,
        })
    }

    fn declared_type(&self, node: &Node) -> Option<Type> {
        let name = node.as_symbol()?;
        self.typed.iter().rfind(|(other, _)| *other == name).map(|&(_, ty)| ty)
    }

    /// The properties of a type's instances, if the host has fixed them.
    fn properties_of(&self, ty: Type) -> Outcome<Option<Vec<String>>> {
        let vm = self.bridge.vm;
        if self.api == Api::Registered {
            let names = self.bridge.call_base("fixed_property_names", &[vm.type_value(ty)])?;
            return FromValue::from_raw(self.bridge, names);
        }
        let is_hosts = vm.types.is_concrete(ty) && !self.is_librarys(vm.type_value(ty));
        Ok(is_hosts.then(|| vm.types.field_names(ty).iter().map(|&name| vm.text(name).to_owned()).collect()))
    }

    fn check_member(&mut self, node: &Node) -> Outcome<()> {
        let vm = self.bridge.vm;
        let Some((owner, name)) = member_of(node) else { return Ok(()) };
        let (title, known): (String, Vec<String>) = if let Some(ty) = self.declared_type(owner) {
            match self.properties_of(ty)? {
                Some(names) if !names.iter().any(|known| **known == **name) => {
                    (format!("FieldError: type {} has no field `{name}`", vm.type_text(ty)), names)
                }
                _ => return Ok(()),
            }
        } else if let Some(module) = self.constant(owner)?.and_then(Raw::as_module)
            && self.api == Api::Registered
            && !vm.properties(module).is_built_in
            && !self.bound.contains(name)
            && vm.resolve(vm.binding_of(module, vm.symbol(name)), vm.latest_world())? == Resolved::Undefined
        {
            let names = vm.names_in(module).into_iter().map(|name| vm.text(name).to_owned()).collect();
            (format!("UndefVarError: `{name}` is not defined in `{}`", vm.module_path(module)), names)
        } else {
            return Ok(());
        };
        let hint = nearest(name, known.iter().map(String::as_str));
        self.faults
            .push(hint.into_iter().fold(Diagnostic::new(title).with_primary(node.span, ""), Diagnostic::with_hint));
        Ok(())
    }

    /// `leading` are the types of the arguments that a `do` adds.
    fn check_call(&mut self, call: &Node, leading: &[Type]) -> Outcome<()> {
        let vm = self.bridge.vm;
        let [callee, args @ ..] = call.args() else { return Ok(()) };
        let Some(function) = self.constant(callee)?.filter(|&it| !self.is_librarys(it)) else { return Ok(()) };
        let methods: Vec<_> =
            vm.methods_of(function.ty(), vm.latest_world())?.into_iter().map(|id| vm.method(id)).collect();
        let is_hosts = self.api == Api::Declared || methods.iter().all(|method| matches!(method.body, Body::Host(_)));
        if methods.is_empty() || !is_hosts || args.iter().any(|arg| arg.is_expr(Head::Splat)) {
            return Ok(());
        }
        let positional = args.iter().filter(|arg| !matches!(arg.head(), Some(Head::Parameters | Head::Kw)));
        let given: Vec<Type> = leading.iter().copied().chain(positional.map(|arg| self.argument_type(arg))).collect();
        let signature = vm.types.tuple(&[&[function.ty()], &given[..]].concat());
        if !methods.iter().any(|method| vm.types.may_overlap(signature, method.signature)) {
            let given: Vec<String> = given.iter().map(|&ty| format!("::{}", vm.type_text(ty))).collect();
            let title = format!("MethodError: no method matching {}({})", vm.brief_text(function), given.join(", "));
            let lines: Vec<String> = methods.iter().map(|method| signature_with_names(vm, method)).collect();
            let note = format!("the host's methods:\n  {}", lines.join("\n  "));
            self.faults.push(Diagnostic::new(title).with_primary(call.span, "").with_note(note));
        }
        Ok(())
    }

    /// Listing the methods of one of the library's functions would load them all.
    fn is_librarys(&self, function: Raw) -> bool {
        let vm = self.bridge.vm;
        self.bridge.home_of(function).is_none_or(|home| vm.properties(vm.binding(home).module).is_built_in)
    }

    fn argument_type(&self, arg: &Node) -> Type {
        match arg.as_literal() {
            Some(Literal::Int64(_)) => Type::INT64,
            Some(Literal::Float64(_)) => Type::FLOAT64,
            Some(Literal::Bool(_)) => Type::BOOL,
            Some(Literal::String(_)) => Type::STRING,
            _ => self.declared_type(arg).unwrap_or(Type::ANY),
        }
    }
}

/// The two sides of `owner.name`.
fn member_of(node: &Node) -> Option<(&Node, &Name)> {
    let [owner, Node { kind: Kind::QuoteNode(name), .. }] = node.args_of(Head::Dot)? else { return None };
    Some((owner, name.as_symbol()?))
}

/// The call in the head of a method's definition.
fn signature_of(mut head: &Node) -> Option<&Node> {
    while matches!(head.head(), Some(Head::Where | Head::Decl)) {
        head = head.args().first()?;
    }
    head.is_expr(Head::Call).then_some(head)
}

/// A node, its `parts`, and so on.
fn walk<'a>(root: &'a Node, parts: impl Fn(&'a Node) -> &'a [Node]) -> impl Iterator<Item = &'a Node> {
    let mut waiting = vec![root];
    std::iter::from_fn(move || waiting.pop().inspect(|node| waiting.extend(parts(node))))
}

fn all_parts(node: &Node) -> &[Node] {
    if let Kind::QuoteNode(inner) = &node.kind { std::slice::from_ref(inner) } else { node.args() }
}

fn names_in(node: &Node) -> impl Iterator<Item = &Name> {
    walk(node, all_parts).filter_map(Node::as_symbol)
}

/// Every name that some code may declare, assign or add a method to, in any of its scopes.
fn bound_names(code: &Node) -> FxHashSet<&Name> {
    let mut bound = FxHashSet::default();
    for node in walk(code, Node::args) {
        let Some((head, args)) = node.as_expr() else { continue };
        let targets = match head {
            Head::MacroCall if args.first().is_some_and(|name| name.is_symbol("@doc")) => &[],
            // A macro may bind what it is given, but hardly a function that is called there.
            Head::MacroCall => {
                bound.extend(args.iter().filter(|arg| !arg.is_expr(Head::Call)).flat_map(names_in));
                &[]
            }
            Head::Import | Head::Using => {
                let listed = args.iter().filter(|item| !item.is_expr(Head::Dot) || item.args().len() > 1);
                bound.extend(listed.flat_map(names_in));
                &[]
            }
            Head::Local | Head::Global => args,
            Head::Try | Head::Struct | Head::Module => args.get(1..2).unwrap_or_default(),
            Head::Where => args.get(1..).unwrap_or_default(),
            Head::Assign
            | Head::Function
            | Head::Macro
            | Head::Lambda
            | Head::Let
            | Head::Abstract
            | Head::Primitive => args.get(..1).unwrap_or_default(),
            _ if is_updating(head.name()) => args.get(..1).unwrap_or_default(),
            _ => &[],
        };
        for target in targets {
            bound.extend(walk(target, declaring_parts).filter_map(Node::as_symbol));
            bound.extend(signature_of(target).and_then(|call| member_of(call.args().first()?)).map(|(_, name)| name));
        }
    }
    bound
}

/// The parts of a pattern or a signature that name something.
fn declaring_parts(node: &Node) -> &[Node] {
    match (node.head(), node.args()) {
        (Some(Head::Dot | Head::Ref), _) | (Some(Head::Decl), [_]) => &[],
        (Some(Head::Decl | Head::Kw | Head::Assign | Head::Subtype), [first, ..]) => std::slice::from_ref(first),
        (_, parts) => parts,
    }
}
