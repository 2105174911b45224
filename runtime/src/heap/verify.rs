//! Checks what the collector relies on, by a walk through all old objects. It runs only under stress.
//!
//! A failure means that some store has bypassed the write barrier (heap rule 6).

use super::Object;
use super::barrier::WATCHED;
use super::header::Color;
use super::scan::{Scanner, Unscanned};
use crate::Runtime;

/// Before a minor collection: each reference from an old object to a young one has been recorded.
pub(super) fn check_remembered_set(rt: &Runtime) {
    let heap = &rt.heap;
    let survivors = heap.collector.color_of_survivors();
    let mut scanner = Scanner::new(rt);
    let mut unwatched = 0;
    heap.space.for_each_old_object(|object| {
        if survivors.is_some_and(|color| object.header().color != color) {
            return;
        }
        let mut check = |child: Object| assert!(!child.is_young(), "heap rule 6: a store has not been recorded");
        if object.header().barrier & WATCHED != 0 {
            return scan_whole(&mut scanner, object, &mut check);
        }
        unwatched += 1;
        if object.has_cards() {
            let mut clean_from = 0;
            object.for_each_dirty_card(|card| {
                scanner.scan_elements(object, clean_from..card.start, &mut check);
                clean_from = card.end;
            });
            scanner.scan_elements(object, clean_from..usize::MAX, &mut check);
        }
    });
    assert_eq!(unwatched, heap.remembered.borrow().len(), "each old object is watched or remembered");
}

/// At the end of marking: no black object refers to a white one.
pub(super) fn check_marks(rt: &Runtime, black: Color) {
    let mut scanner = Scanner::new(rt);
    let mut check = |child: Object| assert_eq!(child.header().color, black, "heap rule 6: marking has missed a store");
    rt.heap.space.for_each_old_object(|object| {
        if object.header().color == black {
            scan_whole(&mut scanner, object, &mut check);
        }
    });
}

/// The words of a fiber may be stale, so the content of a handle can't be checked.
fn scan_whole(scanner: &mut Scanner, object: Object, visit: &mut impl FnMut(Object)) {
    match scanner.scan(object, visit) {
        Unscanned::Nothing | Unscanned::Content => {}
        Unscanned::Elements => scanner.scan_elements(object, 0..usize::MAX, visit),
        Unscanned::Target => {
            object.weak_target().and_then(|target| scanner.object_of(target)).into_iter().for_each(visit)
        }
    }
}
