//! What the vectoriser's working says about each loop's verdict.
//!
//! GCC analyses a loop once for each vector mode, the widest first, and reports only why the last one failed.
//! That is mostly that its vectors are too narrow for the type. The first mode's failure is the loop's reason.
//! Its words are lost, but not its place, the stage that raised it, and what that stage said on the way.

use super::record::Record;
use super::verdict;
use crate::compilers::reading::remark::{Loc, Piece, Remark, Tag};

pub(crate) const VECTORISER: &str = "vect";
/// The scope that holds the whole analysis of one loop.
pub(crate) const ANALYSIS: &str = "analyze_loop_nest";

#[derive(Default)]
pub(crate) struct Loops {
    /// The first mode's failure, held back until it is known whether another mode succeeds.
    first: Option<(Remark<'static>, Failure)>,
    last: Option<Failure>,
    is_past_first_mode: bool,
    /// The latest complaint, and the stage that made it.
    complaint: (String, String),
    /// Iterations in one vector iteration, in the mode under analysis.
    factor: Option<u32>,
    /// The modes that succeeded, each with its width and how often it is unrolled.
    modes: Vec<(String, u32, u32)>,
    /// The factor by which GCC tries to unroll the last of those, until that fails.
    unrolling: Option<u32>,
    chosen: Option<(u32, u32)>,
    /// Set from a loop's success until the next analysis: any further success is that of its epilogue.
    is_settled: bool,
}

#[derive(Clone, PartialEq)]
struct Failure {
    stage: String,
    complaint: String,
    at: Option<Loc<'static>>,
}

impl Loops {
    /// Follows a record that is not a verdict, inside the `scope` of that name. Returns the note to count now.
    pub(crate) fn follow<'r>(
        &mut self,
        record: &'r Record,
        pass: &'r str,
        scope: &str,
    ) -> Option<Remark<'r>> {
        let text = record.opening();
        match &*record.kind {
            "failure" if record.message.is_empty() => return self.fail(record, pass, scope),
            "failure" => self.complaint = (scope.to_owned(), record.text()),
            _ if text.starts_with("==> examining") => self.complaint.1.clear(),
            _ if text.starts_with("*****") => self.end_of_mode(&record.text()),
            _ if text.starts_with("vectorization factor =")
                || text.starts_with("Updating vectorization factor") =>
            {
                self.factor = last_number(&record.text());
            }
            _ => {}
        }
        Some(record.to_note(pass))
    }

    fn fail<'r>(&mut self, record: &'r Record, pass: &'r str, scope: &str) -> Option<Remark<'r>> {
        let (stage, complaint) = std::mem::take(&mut self.complaint);
        // From version 15, one stage may complain, and the analysis as a whole fails later.
        let failure = Failure {
            complaint: if stage == scope || scope == ANALYSIS { complaint } else { String::new() },
            stage: match (scope, &*stage) {
                (ANALYSIS, ANALYSIS) => "",
                (ANALYSIS, stage) => stage,
                _ => scope,
            }
            .to_owned(),
            at: record.location.clone().map(Loc::into_owned),
        };
        self.unrolling = None;
        self.last = Some(failure.clone());
        let note = record.to_note(pass);
        // A failure that says nothing only passes on the one before it.
        if self.is_past_first_mode
            || self.first.is_some() && failure.stage.is_empty() && failure.complaint.is_empty()
        {
            return Some(note);
        }
        // The analysis recovers from some failures, so only a mode's last one ends it.
        self.first.replace((note.into_owned(), failure)).map(|(earlier, _)| earlier)
    }

    fn end_of_mode(&mut self, note: &str) {
        let mode = note.rsplit(' ').next().unwrap_or_default();
        self.complaint.1.clear();
        self.is_past_first_mode = true;
        if let Some((factor, succeeded)) = self.unrolling.take().zip(self.modes.last_mut()) {
            succeeded.2 = factor;
        }
        if note.contains("analysis for unrolling") {
            self.unrolling = last_number(note);
        } else if note.contains("Analysis succeeded") {
            self.modes.extend(self.factor.take().map(|width| (mode.to_owned(), width, 1)));
        } else if note.contains("Choosing vector mode") {
            self.chosen = self.modes.iter().find(|known| known.0 == mode).map(|known| (known.1, known.2));
        }
    }

    /// Corrects a verdict of the vectoriser. Returns the record that was held back, which goes before it.
    pub(crate) fn settle(&mut self, verdict: &mut Remark) -> Option<Remark<'static>> {
        if verdict.name == "Vectorized" {
            if std::mem::replace(&mut self.is_settled, true) {
                verdict.name = "EpilogueVectorized".into();
            } else if let Some((width, interleave)) = self.chosen {
                verdict.found.retain(|piece| piece.key != "VectorizationFactor");
                verdict.found.push(Piece::new("VectorizationFactor", width.to_string()));
                verdict.found.push(Piece::new("InterleaveCount", interleave.to_string()));
            }
        }
        let (mut held, first) = self.first.take()?;
        let is_reason = verdict.tag == Tag::Missed && verdict.name != "CouldNotVectorize";
        if is_reason && self.modes.is_empty() && self.last.as_ref() != Some(&first) {
            let message = match (&*first.stage, &*first.complaint) {
                ("", "") => "the widest vector mode failed".to_owned(),
                ("", complaint) => complaint.to_owned(),
                (stage, "") => format!("failed in {stage}"),
                (stage, complaint) => format!("failed in {stage}: {complaint}"),
            };
            held.at = held.at.or_else(|| verdict.at.clone().map(Loc::into_owned));
            held.tag = Tag::Missed;
            verdict::name(&mut held, &message);
            held.pieces = vec![Piece::new("String", message)];
            verdict.name = "LastModeFailed".into();
        }
        Some(held)
    }

    /// Starts afresh, for the next loop. Returns the record that was held back, if no verdict followed it.
    pub(crate) fn restart(&mut self) -> Option<Remark<'static>> {
        std::mem::take(self).first.map(|(held, _)| held)
    }
}

/// `vect_analyze_data_refs` for `=== vect_analyze_data_refs ===`.
pub(crate) fn scope_name<'r>(scope: &'r Record) -> &'r str {
    scope.opening().trim_matches(['=', ' '])
}

fn last_number(text: &str) -> Option<u32> {
    text.trim_end_matches('.').rsplit(' ').next()?.parse().ok()
}
