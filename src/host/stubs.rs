//! Names and docs for what the host has registered, and their text for
//! [`Engine::definitions`](crate::Engine::definitions).

use std::fmt::Write;

use fourtrack_compiler::toplevel;
use fourtrack_lang::is_keyword;
use fourtrack_runtime::{BindingId, Meaning, ModuleId, Runtime, Type};

use super::HostFn;
use super::functions::Native;
use super::methods::HostMethod;
use crate::Result;
use crate::realm::{Bridge, Realm};

/// A definition as an editor should see it.
pub(super) struct Stub {
    pub binding: BindingId,
    pub doc: String,
    pub shape: HostShape,
}

pub(super) enum HostShape {
    Method(HostMethod),
    /// Each field has its name, its type, and whether it can be assigned.
    Type {
        is_mutable: bool,
        supertype: Option<&'static str>,
        fields: Vec<(String, Type, bool)>,
    },
}

/// Describes a function that has just been registered, for the REPL's help and
/// [`Engine::definitions`](crate::Engine::definitions).
///
/// ```
/// # let mut engine = fourtrack::Engine::new();
/// engine.register_fn("tax", |price: f64| price * 0.2).parameters(["price"]).doc("The tax on a price.");
/// assert!(engine.definitions().contains("function tax(price::Real)::Float64 end"));
/// ```
pub struct Registration<'a> {
    realm: &'a Realm,
    /// There is none after a mistake.
    stub: Option<usize>,
}

impl<'a> Registration<'a> {
    pub(crate) fn of<Signature>(
        realm: &'a Realm,
        module: ModuleId,
        name: &str,
        function: impl HostFn<Signature>,
    ) -> Registration<'a> {
        let stub =
            realm.define(|bridge| bridge.registering_in(module, || bridge.register_fn(name, Native::of(function))));
        let stub = stub.map_err(|mistake| realm.note_mistake(mistake));
        Registration { realm, stub: stub.ok() }
    }

    /// Gives the mistake in this registration at once, together with any earlier ones that no call has reported.
    /// Without this, the next call into the engine fails with them.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.register_fn("beep", || ()).check()?;
    /// assert!(engine.register_fn("two words", || ()).check().is_err());
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn check(self) -> Result<()> {
        self.realm.take_mistakes()
    }

    /// Gives the function a docstring.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.register_fn("beep", || ()).doc("Makes a sound.");
    /// assert!(engine.help("beep")?.starts_with("Makes a sound."));
    /// # Ok::<(), fourtrack::Error>(())
    /// ```
    pub fn doc(self, text: &str) -> Self {
        if let Some(index) = self.stub.filter(|_| !text.is_empty()) {
            let stub = &mut self.realm.registry.stubs.borrow_mut()[index];
            text.clone_into(&mut stub.doc);
            toplevel::add_docstring(&self.realm.vm, stub.binding, text.to_owned());
        }
        self
    }

    /// Names the parameters that scripts pass arguments for. Errors then use these names.
    ///
    /// ```
    /// # let mut engine = fourtrack::Engine::new();
    /// engine.register_fn("greet", |name: &str| format!("Hello, {name}")).parameters(["name"]);
    /// assert!(engine.definitions().contains("greet(name::"));
    /// ```
    pub fn parameters(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        if let Some(index) = self.stub
            && let HostShape::Method(method) = &self.realm.registry.stubs.borrow()[index].shape
        {
            method.parameters.replace(names.into_iter().map(Into::into).collect());
        }
        self
    }
}

impl Bridge<'_> {
    /// Gives its index.
    pub(super) fn add_stub(self, binding: BindingId, doc: &str, shape: HostShape) -> usize {
        let mut stubs = self.realm.registry.stubs.borrow_mut();
        stubs.push(Stub { binding, doc: String::new(), shape });
        let index = stubs.len() - 1;
        self.add_doc(index, doc);
        self.on_commit(move |bridge| {
            bridge.vm.keep_forever(binding);
            Ok(())
        });
        index
    }

    pub(super) fn add_doc(self, stub: usize, doc: &str) {
        let doc = doc.to_owned();
        self.on_commit(move |bridge| {
            Registration { realm: bridge.realm, stub: Some(stub) }.doc(&doc);
            Ok(())
        });
    }
}

impl Realm {
    pub(crate) fn definitions(&self) -> String {
        let mut text =
            "# What the host defines. This file is for editors: running it would hide the real definitions.\n"
                .to_owned();
        self.write_definitions(&mut text).expect("a string takes any text");
        text
    }

    fn write_definitions(&self, out: &mut String) -> std::fmt::Result {
        let rt = &self.vm;
        let stubs = self.registry.stubs.borrow();
        for module in rt.host_modules() {
            let own = rt.text(rt.module(module).name);
            let mut names: Vec<&str> = rt.names_in(module).into_iter().map(|name| rt.text(name)).collect();
            names.retain(|&name| name != own);
            names.sort_unstable();
            writeln!(out, "\nmodule {own}")?;
            for name in names {
                writeln!(out, "export {name}")?;
                let binding = rt.binding_of(module, rt.symbol(name));
                if let Some(Meaning::Constant(value)) = rt.meaning(binding)
                    && stubs.iter().all(|stub| stub.binding != binding)
                {
                    writeln!(out, "global {name}::{}", rt.type_text(value.ty()))?;
                }
            }
            stubs
                .iter()
                .filter(|stub| rt.binding(stub.binding).module == module)
                .try_for_each(|stub| stub.write(rt, out))?;
            writeln!(out, "end")?;
            if self.is_open_module(module) {
                writeln!(out, "using .{own}")?;
            }
        }
        let mut others = stubs.iter().filter(|stub| !rt.is_host_module(rt.binding(stub.binding).module));
        others.try_for_each(|stub| stub.write(rt, out))
    }
}

impl Stub {
    fn write(&self, rt: &Runtime, out: &mut String) -> std::fmt::Result {
        writeln!(out)?;
        if !self.doc.is_empty() {
            writeln!(
                out,
                "\"\"\"\n{}\n\"\"\"",
                self.doc.replace('\\', "\\\\").replace('$', "\\$").replace("\"\"\"", "\\\"\"\"")
            )?;
        }
        match &self.shape {
            HostShape::Method(HostMethod { name, signature, parameters, .. }) => {
                let names = parameters.borrow();
                let mut params = Vec::new();
                for (index, param) in signature.params.iter().enumerate() {
                    let name = names.get(index).filter(|name| !is_keyword(name)).map_or("", String::as_str);
                    let end = match param.repeats {
                        true => "...",
                        false if index >= signature.required() => " = nothing",
                        false => "",
                    };
                    params.push(format!("{name}::{}{end}", rt.type_text(param.accepted)));
                }
                let keywords = signature.keywords.map(|names| format!("; {names}")).unwrap_or_default();
                writeln!(
                    out,
                    "function {name}({}{keywords})::{} end",
                    params.join(", "),
                    rt.type_text(signature.returns)
                )
            }
            HostShape::Type { is_mutable, supertype, fields } => {
                let name = rt.text(rt.binding(self.binding).name);
                let supertype = supertype.map(|supertype| format!(" <: {supertype}")).unwrap_or_default();
                writeln!(out, "{}struct {name}{supertype}", if *is_mutable { "mutable " } else { "" })?;
                for (name, ty, is_writable) in fields {
                    let is_constant = *is_mutable && !is_writable;
                    writeln!(out, "    {}{name}::{}", if is_constant { "const " } else { "" }, rt.type_text(*ty))?;
                }
                writeln!(out, "end")
            }
        }
    }
}
