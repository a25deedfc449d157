//! ELF, Mach-O and COFF files, read into functions and data.

use object::{BinaryFormat, Object};
use rustc_hash::FxHashMap;

use super::debug::Debug;
use super::image::Image;
use super::sink::Sink;
use super::{data, frames};
use crate::data::Function;
use crate::data::function::{Call, Text};
use crate::data::measure::{Basis, STACK};
use crate::machine::listing::Lister;
use crate::machine::{arch, flow, spans};
use crate::names::symbol::is_cold_part;

pub(super) fn read(bytes: &[u8], sink: &mut Sink) -> Result<(), String> {
    let image = Image::parse(bytes).map_err(|cause| cause.to_string())?;
    if image.is_stripped() {
        sink.warn("it is stripped of its symbols, so its functions are unknown");
        return Ok(());
    }
    sink.functions.extend(data::of(&image));
    if image.bodies.is_empty() {
        return Ok(());
    }
    let decoder = arch::decoder(&image.file);
    if decoder.is_none() {
        let processor = image.file.architecture();
        sink.warn(format_args!(
            "only sizes and frames are read from {processor:?}, not instructions or calls"
        ));
    }
    let (mut debug, frames) = (Debug::read(&image, sink.paths), frames::sizes(&image));
    let (mut functions, mut lister, mut undecoded) = (Vec::new(), Lister::new(&image), 0);
    for body in &image.bodies {
        let decoded = decoder.and_then(|it| Some((it, (it.steps)(&image, body.address, image.code(body)?)?)));
        undecoded += usize::from(decoder.is_some() && decoded.is_none());
        let mut function = Function::new(Basis::Code, &body.names[0], body.size);
        // Without sizes, a symbol reaches to the next one.
        if let Some((_, steps)) = decoded.as_ref().filter(|_| image.file.format() != BinaryFormat::Elf) {
            let last = steps.iter().rfind(|step| !step.class.contains(arch::step::Class::PADDING));
            function = Function::new(
                Basis::Code,
                &body.names[0],
                last.map_or(0, |it| it.bytes().end - body.address),
            );
        }
        let flow = decoded.as_ref().map(|(decoder, steps)| {
            lister.write(body, steps, *decoder, &mut function);
            flow::follow(&image, body, steps, *decoder)
        });
        function.measures.extend(flow.iter().flat_map(|flow| flow.measures.iter().copied()));
        // Hand-written code may have call frame information that describes nothing.
        let described = frames
            .get(&body.address)
            .filter(|&&size| decoder.is_none_or(|it| size > it.return_address as u64));
        let stack = described.copied().or(flow.as_ref().map(|flow| flow.stack));
        function.measures.extend(stack.filter(|_| !is_cold_part(&body.names[0])).map(|size| (STACK, size)));
        spans::add(&mut function, body, flow, debug.as_mut().ok());
        functions.push(function);
    }
    see_through_outlining(&mut functions);
    sink.functions.extend(functions);
    if let Some(cause) = debug.map_or_else(Some, |debug| debug.error) {
        sink.warn(format_args!("its source lines and inlined frames were not read: {cause}"));
    }
    if undecoded > 0 {
        sink.warn(format_args!("{undecoded} of its functions hold bytes that are no known instruction, so their calls are unknown"));
    }
    Ok(())
}

/// To save space, a compiler may move instructions that repeat into a function of their own. A call among them is still
/// that of the function that they came from.
fn see_through_outlining(functions: &mut [Function]) {
    let outlined = functions
        .iter()
        .filter(|it| it.symbol.starts_with("OUTLINED_FUNCTION_") && !it.body.calls.is_empty());
    let outlined: FxHashMap<Text, Vec<Call>> =
        outlined.map(|it| (it.symbol.clone(), it.body.calls.clone())).collect();
    for function in functions.iter_mut().filter(|_| !outlined.is_empty()) {
        for call in std::mem::take(&mut function.body.calls) {
            match call.callee.as_ref().and_then(|callee| outlined.get(callee)) {
                Some(inner) => function
                    .body
                    .calls
                    .extend(inner.iter().map(|it| Call { callee: it.callee.clone(), ..call.clone() })),
                None => function.body.calls.push(call),
            }
        }
    }
}
