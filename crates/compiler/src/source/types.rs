//! The types of variables, as far as a debugger needs them.

/// An index into [`Sources::types`](super::Sources::types).
pub type TypeId = usize;

#[derive(Clone, Debug, Default)]
pub struct Type {
    /// Its modules and its name. An array has none.
    pub path: Vec<String>,
    pub size: u32,
    pub shape: Shape,
}

#[derive(Clone, Debug, Default)]
pub enum Shape {
    /// Nothing is known of what it holds.
    #[default]
    Opaque,
    /// A number, a `bool` or a `char`.
    Plain(gimli::DwAte),
    Pointer(TypeId),
    Array(TypeId, u32),
    Struct(Vec<Member>),
    Union(Vec<Member>),
    /// An enum without fields: its integer type, and each name with its value.
    Names(TypeId, Vec<(String, i128)>),
    /// An enum with fields. One with a single variant needs no tag.
    Variants {
        tag: Option<Member>,
        variants: Vec<Variant>,
    },
}

#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    pub of: TypeId,
    pub offset: u32,
}

#[derive(Clone, Debug)]
pub struct Variant {
    /// `None` for the variant whose fields leave room for the tags of the others.
    pub tag: Option<u128>,
    pub fields: Member,
}
