//! The size of each function's frame, where its call frame information gives that: if it has no frame pointer.

use gimli::{BaseAddresses, CfaRule, CieOrFde, DebugFrame, EhFrame, UnwindContext, UnwindSection};
use object::{BinaryFormat, Object, ObjectSection};
use rustc_hash::FxHashMap;

use super::image::Image;
use super::sections::{self, Bytes};

/// By the function's address. What cannot be read is left out.
pub(super) fn sizes(image: &Image) -> FxHashMap<u64, u64> {
    let (mut sizes, width) = (FxHashMap::default(), if image.file.is_64() { 8 } else { 4 });
    let section =
        |name| sections::read(image, Some(name)).ok().filter(|_| image.file.format() == BinaryFormat::Elf);
    if let Some(mut frames) = section(".eh_frame").map(EhFrame::from) {
        frames.set_address_size(width);
        add(&frames, image.file.section_by_name(".eh_frame").map_or(0, |it| it.address()), &mut sizes);
    }
    if let Some(mut frames) = section(".debug_frame").map(DebugFrame::from) {
        frames.set_address_size(width);
        add(&frames, 0, &mut sizes);
    }
    sizes
}

fn add<S: UnwindSection<Bytes>>(section: &S, address: u64, sizes: &mut FxHashMap<u64, u64>) {
    let (bases, mut context) = (BaseAddresses::default().set_eh_frame(address), UnwindContext::new());
    let mut entries = section.entries(&bases);
    while let Ok(Some(entry)) = entries.next() {
        let CieOrFde::Fde(partial) = entry else { continue };
        let Ok(function) = partial.parse(S::cie_from_offset) else { continue };
        let mut size = || {
            let (mut rows, mut pointer, mut deepest) =
                (function.rows(section, &bases, &mut context).ok()?, None, 0);
            let mut limit = None;
            while let Some(row) = rows.next_row().ok()? {
                let &CfaRule::RegisterAndOffset { register, offset } = row.cfa() else { return None };
                // Another register is the frame pointer, unless it is the limit of a loop that probes a large frame: that
                // lies deeper, and the stack pointer takes over from there.
                let is_other = register != *pointer.get_or_insert(register);
                if is_other && offset <= deepest && limit != Some(offset)
                    || limit.is_some_and(|limit| offset < limit)
                {
                    return None;
                }
                (limit, deepest) = (is_other.then_some(offset), deepest.max(offset));
            }
            limit.is_none().then_some(deepest as u64)
        };
        sizes.extend(size().map(|size| (function.initial_address(), size)));
    }
}
