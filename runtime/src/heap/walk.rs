//! A walk through the objects that some values reach, which reports the types and other metadata in them.
//!
//! It has a color of its own to tell the objects that it has met, so the next major collection starts afresh.

use std::any::Any;
use std::rc::Rc;

use super::generational_list::Generation;
use super::header::Color;
use super::scan::Scanner;
use super::{Heap, Object, offsets};
use crate::{Layout, Runtime, Shape, Storage, Type, Value};

pub(crate) struct HeapWalk<'rt> {
    rt: &'rt Runtime,
    scanner: Scanner<'rt>,
    color: Color,
    unscanned: Vec<Object>,
}

/// What an object holds, besides pointers to others.
pub(crate) enum Found {
    Type(Type),
    Value(Value),
    Content(Rc<dyn Any>),
}

impl<'rt> HeapWalk<'rt> {
    /// There is none unless a full collection has been the last thing to happen.
    pub fn new(rt: &'rt Runtime) -> Option<HeapWalk<'rt>> {
        let color = rt.heap.take_color_for_walk()?;
        Some(HeapWalk { rt, scanner: Scanner::new(rt), color, unscanned: Vec::new() })
    }

    pub fn add(&mut self, value: Value) {
        self.unscanned.extend(self.scanner.object_of(value));
    }

    pub fn add_all_objects(&mut self) {
        self.rt.heap.space.for_each_old_object(|object| {
            if object.header().color != self.color {
                self.unscanned.push(object);
            }
        });
    }

    /// Scans an object that it has not met yet, and says whether there was one.
    pub fn scan_next(&mut self, found: &mut Vec<Found>) -> bool {
        let Some(object) = std::iter::from_fn(|| self.unscanned.pop()).find(|it| it.header().color != self.color)
        else {
            return false;
        };
        object.set_color(self.color);
        let ty = object.header().ty.expect("a live object has a type");
        let layout = self.scanner.layout(ty);
        found.push(Found::Type(ty));
        match layout.shape {
            Shape::String => {}
            Shape::Handle => found.push(Found::Content(self.rt.content_of(object))),
            // SAFETY: the layout is that of the object's type.
            Shape::Fields { .. } => unsafe { self.scan_members(object.at(offsets::FIELDS), layout, found) },
            Shape::Array { .. } => {
                self.unscanned.extend(object.owner_of_elements());
                if layout.has_references() || layout.has_metadata_numbers {
                    for element in object.elements_within(layout, 0..usize::MAX) {
                        // SAFETY: the element lies in the object, whose type has this layout.
                        unsafe { self.scan_members(element as *const u8, layout, found) };
                    }
                }
            }
        }
        true
    }

    /// # Safety
    /// `start` points to the fields, or to one element, of a live object with this layout.
    unsafe fn scan_members(&mut self, start: *const u8, layout: &Layout, found: &mut Vec<Found>) {
        // SAFETY: the layout's offsets lie inside, and by heap rule 5 a pointer or a type word is valid or zero.
        unsafe {
            for &offset in &layout.pointers {
                self.unscanned.extend(Object::at_address(start.add(offset as usize).cast::<usize>().read()));
            }
            for &offset in &layout.dynamics {
                let slot = start.add(offset as usize);
                found.extend(slot.cast::<Option<Type>>().read().map(|_| Found::Value(slot.cast::<Value>().read())));
            }
            if layout.has_metadata_numbers {
                let bytes = std::slice::from_raw_parts(start, layout.size as usize);
                self.rt.for_each_number_in_members(layout, bytes, &mut |number| found.push(Found::Value(number)));
            }
        }
    }
}

impl Runtime {
    /// Visits each symbol, module and unfinished type that is a value, or lies in its payload.
    pub(crate) fn for_each_number_in(&self, value: Value, visit: &mut dyn FnMut(Value)) {
        match value.ty {
            Type::DATATYPE | Type::UNION | Type::UNIONALL => visit(value),
            ty if self.layout(ty).fits_payload() => self.for_each_number_in_bytes(ty, &value.bits.to_le_bytes(), visit),
            _ => {}
        }
    }

    /// The same for the bytes of an inline value.
    pub(crate) fn for_each_number_in_bytes(&self, ty: Type, bytes: &[u8], visit: &mut dyn FnMut(Value)) {
        let layout = self.layout(ty);
        match bytes.first_chunk().map(|&number| u32::from_le_bytes(number)) {
            _ if !layout.has_metadata_numbers => {}
            _ if !layout.fields.is_empty() => self.for_each_number_in_members(layout, bytes, visit),
            // Zero means that it is undefined.
            Some(number @ 1..) => visit(Value::new(ty, number.into())),
            _ => {}
        }
    }

    fn for_each_number_in_members(&self, layout: &Layout, bytes: &[u8], visit: &mut dyn FnMut(Value)) {
        let members = match &layout.shape {
            Shape::Array { element, .. } => std::slice::from_ref(element),
            _ => &layout.fields,
        };
        for member in members.iter().filter(|member| member.storage == Storage::Inline) {
            self.for_each_number_in_bytes(member.ty, &bytes[member.offset as usize..], visit);
        }
    }
}

impl Heap {
    /// The values that are roots for a walk, apart from the globals and those in root sets.
    pub(crate) fn values_held_outside(&self) -> Vec<Value> {
        let mut values = Vec::new();
        self.ephemerons.for_each(Generation::Old, |it| values.extend([it.object, it.key, it.value]));
        self.finalizers.for_each_value(|value| values.push(value));
        values.extend(self.collector.suspects.borrow().iter().map(|&(value, _)| value));
        if let Some(host) = self.host_roots.get() {
            let handles = self.handles.list.borrow();
            host.visit_all(&mut handles.all().iter().map(|owned| (&*owned.content, false)), &mut |value| {
                values.push(value)
            });
        }
        values
    }

    pub(crate) fn values_in_root_sets(&self) -> Vec<Value> {
        let mut values = Vec::new();
        self.root_sets.for_each(Generation::Old, |value| values.push(value));
        values
    }

    pub(crate) fn host_values_in(&self, content: &dyn Any) -> Vec<Value> {
        let mut values = Vec::new();
        if let Some(host) = self.host_roots.get() {
            host.visit_content(content, &mut |value| values.push(value));
        }
        values
    }
}
