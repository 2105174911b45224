//! What can follow a dot: works out, without types, which module or which fields a value has.

use super::{ModuleRef, PartId, Program, Target};
use crate::index::{DefinitionId, DefinitionKind, OccurrenceId, Value};

/// Of a function's methods, so many are asked what they return.
const MOST_METHODS: usize = 3;
/// One question follows at most so many names.
const MOST_STEPS: usize = 100;

pub enum Shape {
    Module(ModuleRef),
    Fields(PartId, Vec<DefinitionId>),
    Collection(Box<Shape>),
}

impl Program {
    pub fn shape(&self, part: PartId, value: &Value) -> Option<Shape> {
        match value {
            Value::Name(name) => self.following(part, *name, |target| self.shape_of(target)),
            Value::MadeBy(name) => self.following(part, *name, |target| self.made_by(target)),
            Value::Collection(element) => Some(Shape::Collection(Box::new(self.shape(part, element)?))),
            Value::Element(collection) => match (self.shape(part, collection), &**collection) {
                (Some(Shape::Collection(element)), _) => Some(*element),
                // `Point[]` is a collection.
                (None, Value::Name(name)) => self.shape(part, &Value::Collection(Box::new(Value::MadeBy(*name)))),
                _ => None,
            },
            Value::Record(fields) => Some(Shape::Fields(part, fields.clone())),
        }
    }

    /// Definitions may go in a circle, as in `a = b; b = a`, or branch at each step. So each question has a budget.
    fn following(&self, part: PartId, name: OccurrenceId, ask: impl FnOnce(&Target) -> Option<Shape>) -> Option<Shape> {
        let (depth, steps) = self.steps.get();
        let steps = if depth == 0 { 0 } else { steps };
        if steps >= MOST_STEPS {
            return None;
        }
        self.steps.set((depth + 1, steps + 1));
        let shape = self.resolve(part, name).and_then(|target| ask(&target));
        self.steps.update(|(_, steps)| (depth, steps));
        shape
    }

    pub(super) fn as_module(&self, target: &Target) -> Option<ModuleRef> {
        if let Shape::Module(module) = self.shape_of(target)? { Some(module) } else { None }
    }

    fn shape_of(&self, target: &Target) -> Option<Shape> {
        if let Target::Module(module) = target {
            return Some(Shape::Module(*module));
        }
        let (part, id) = *self.definitions_of(target).first()?;
        let definition = &self.index(part).definitions[id];
        self.shape(part, definition.value.as_ref().filter(|_| definition.kind != DefinitionKind::Function)?)
    }

    fn made_by(&self, maker: &Target) -> Option<Shape> {
        self.definitions_of(maker).into_iter().take(MOST_METHODS).find_map(|(part, id)| {
            let definition = &self.index(part).definitions[id];
            match (definition.kind, &definition.value) {
                (DefinitionKind::Struct, _) => Some(Shape::Fields(part, self.index(part).fields_of(id).collect())),
                // The library's own methods return other things than a program's do.
                (DefinitionKind::Function, Some(result)) if !matches!(maker, Target::Library(_)) => {
                    self.shape(part, result)
                }
                (DefinitionKind::Constant, Some(Value::Name(ty))) => self.shape(part, &Value::MadeBy(*ty)),
                _ => None,
            }
        })
    }
}
