//! Lists the references in an object, by the layout of its type.

use std::ops::Range;

use super::blocks::HeapBlock;
use super::header::{Header, Variant};
use super::{Object, offsets};
use crate::{Layout, Runtime, Shape, Type, Value};

const CACHED_LAYOUTS: usize = 64;

pub(super) struct Scanner<'rt> {
    rt: &'rt Runtime,
    /// By the low bits of the type word.
    layouts: [Option<(Type, &'rt Layout)>; CACHED_LAYOUTS],
}

/// What [`Scanner::scan`] leaves to its caller.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unscanned {
    Nothing,
    /// The elements of a buffer with cards, which may be too many for one step.
    Elements,
    /// The content of a handle.
    Content,
    /// The target of a weak reference.
    Target,
}

impl<'rt> Scanner<'rt> {
    pub fn new(rt: &'rt Runtime) -> Scanner<'rt> {
        Scanner { rt, layouts: [None; CACHED_LAYOUTS] }
    }

    #[inline(always)]
    pub fn layout(&mut self, ty: Type) -> &'rt Layout {
        match &mut self.layouts[ty.index() as usize % CACHED_LAYOUTS] {
            Some((known, layout)) if *known == ty => layout,
            place => place.insert((ty, self.rt.layout(ty))).1,
        }
    }

    #[inline(always)]
    pub fn layout_of(&mut self, header: Header) -> &'rt Layout {
        self.layout(header.ty.expect("a live object has a type"))
    }

    #[inline(always)]
    pub fn object_of(&mut self, value: Value) -> Option<Object> {
        self.layout(value.ty).payload_is_pointer().then(|| Object::of(value))
    }

    #[inline(always)]
    pub fn scan(&mut self, object: Object, visit: &mut impl FnMut(Object)) -> Unscanned {
        let header = object.header();
        let layout = self.layout_of(header);
        match layout.shape {
            Shape::Fields { .. } if header.variant == Variant::WeakReference => return Unscanned::Target,
            // SAFETY: the layout is that of the object's type.
            Shape::Fields { .. } => unsafe { self.scan_members(object.at(offsets::FIELDS), layout, visit) },
            Shape::Array { .. } if object.has_cards() => return Unscanned::Elements,
            Shape::Array { .. } => self.scan_array(object, layout, visit),
            Shape::Handle => return Unscanned::Content,
            Shape::String => {}
        }
        Unscanned::Nothing
    }

    #[inline]
    fn scan_array(&mut self, object: Object, layout: &Layout, visit: &mut impl FnMut(Object)) {
        if let Some(owner) = object.owner_of_elements() {
            visit(owner);
        }
        if layout.has_references() {
            self.scan_elements(object, 0..usize::MAX, visit);
        }
    }

    /// Scans the elements that a buffer or a vector holds itself, and that start within a range of addresses.
    #[inline]
    pub fn scan_elements(&mut self, owner: Object, within: Range<usize>, visit: &mut impl FnMut(Object)) {
        let layout = self.layout_of(owner.header());
        for element in owner.elements_within(layout, within) {
            // SAFETY: the element lies in its owner, whose type has this layout.
            unsafe { self.scan_members(element as *const u8, layout, visit) };
        }
    }

    /// # Safety
    /// `start` points to the fields, or to one element, of a live object with this layout.
    #[inline(always)]
    unsafe fn scan_members(&mut self, start: *const u8, layout: &Layout, visit: &mut impl FnMut(Object)) {
        // SAFETY: the layout's offsets lie inside, and by heap rule 5 a pointer or a type word is valid or zero.
        unsafe {
            for &offset in layout.pointers.iter() {
                if let Some(object) = Object::at_address(start.add(offset as usize).cast::<usize>().read()) {
                    visit(object);
                }
            }
            for &offset in &layout.dynamics {
                let slot = start.add(offset as usize);
                if slot.cast::<Option<Type>>().read().is_some()
                    && let Some(object) = self.object_of(slot.cast::<Value>().read())
                {
                    visit(object);
                }
            }
        }
    }
}

impl Object {
    /// For a buffer or an array object: the other object that holds its elements, if there is one.
    #[inline]
    pub(super) fn owner_of_elements(self) -> Option<Object> {
        if matches!(self.header().variant, Variant::Buffer | Variant::SharedBuffer) {
            return None;
        }
        // SAFETY: an array stores its owner, which is null or a live object.
        Object::at_address(unsafe { self.at::<usize>(offsets::ARRAY_OWNER).read() }).filter(|&owner| owner != self)
    }

    /// The room for elements within a buffer or an array object. What no array uses of it is zero or plain data.
    #[inline]
    pub(super) fn room_for_elements(self) -> Range<usize> {
        // SAFETY: each arm reads only the words that such an object has. An array that is its own owner is a vector.
        let word = |offset: usize| unsafe { self.at::<usize>(offset).read() };
        let inline = self.address() + offsets::VECTOR_ELEMENTS;
        match self.header().variant {
            Variant::Buffer | Variant::SharedBuffer => {
                self.address() + offsets::BUFFER_ELEMENTS..word(offsets::BUFFER_END)
            }
            // It may have moved to a buffer, and no longer know where its inline elements end.
            Variant::SharedVector => inline..self.address() + HeapBlock::around(self.address()).cell_size(),
            _ if word(offsets::ARRAY_OWNER) == self.address() => inline..word(offsets::VECTOR_END),
            _ => inline..inline,
        }
    }

    /// The address of each element in that room that starts within a range. `layout` is that of this object's type.
    #[inline]
    pub(super) fn elements_within(self, layout: &Layout, within: Range<usize>) -> impl Iterator<Item = usize> + use<> {
        let Shape::Array { element, .. } = layout.shape else { unreachable!("only arrays have elements") };
        let size = (element.size as usize).max(1);
        let room = self.room_for_elements();
        let mut first = room.start;
        if within.start > first {
            first += (within.start - first).next_multiple_of(size);
        }
        let end = within.end.min(room.end + 1 - size);
        std::iter::successors(Some(first), move |address| Some(address + size))
            .take_while(move |&address| address < end)
    }
}
