//! The indices by which the parts of a module refer to each other.

/// Declares a `u32` index that only fits one kind of table.
macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(u32);

        impl $name {
            /// A source is under 4 GiB, so no table outgrows the index.
            #[inline]
            pub(crate) const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            pub(crate) const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
pub(crate) use index_type;

index_type! {
    /// A block of one body.
    BlockId
}

index_type! {
    /// An instruction of one body.
    InstId
}

index_type! {
    /// A function, variable, alias or ifunc of one module.
    GlobalId
}

index_type! {
    /// A constant of one module, interned by its text.
    ConstantId
}

impl BlockId {
    pub(crate) const ENTRY: Self = Self(0);
}
