//! Which sites are the system's, and not the user's.

use crate::data::{SiteKey, Strings, Sym};
use crate::names::symbol;

/// Remembers its verdict on the last file, since the next site is most often in it too.
#[derive(Default)]
pub(crate) struct SystemHeaders(Sym, bool);

impl SystemHeaders {
    pub(crate) fn hold(&mut self, strings: &Strings, site: &SiteKey) -> bool {
        if self.0 != site.at.file {
            *self = Self(site.at.file, symbol::is_system_file(&strings[site.at.file]));
        }
        // A loop that was inlined from an iterator or an algorithm is the user's own.
        let is_users_loop = || {
            !site.is_call()
                && strings.get(site.function).is_some_and(|name| !symbol::is_system_function(name))
        };
        self.1 && !is_users_loop()
    }
}
