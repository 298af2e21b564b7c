use crate::Vec3;

/// Plain data: the form of parameters and payloads.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Nil,
    Bool(bool),
    Number(f64),
    String(String),
    List(Vec<Value>),
    /// A key may come only once.
    Table(Vec<(String, Value)>),
}

impl Value {
    /// Calls an import that fills a buffer if its value fits, and returns the value's length.
    pub(crate) fn fetch(fill: impl Fn(*mut u8, usize) -> usize) -> Self {
        let mut usual = [0; 16];
        let size = fill(usual.as_mut_ptr(), usual.len());
        if size <= usual.len() {
            return Self::decode(&usual[..size]);
        }
        let mut encoded = vec![0; size];
        fill(encoded.as_mut_ptr(), size);
        Self::decode(&encoded)
    }

    pub fn table<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self::Table(fields.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(b) = self { Some(*b) } else { None }
    }

    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(n) = self { Some(*n) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// A list's items. Any other value has none.
    pub fn items(&self) -> &[Value] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// A table's value for a key, or nil.
    pub fn get(&self, key: &str) -> &Value {
        let Self::Table(fields) = self else { return &Self::Nil };
        fields.iter().find(|field| field.0 == key).map_or(&Self::Nil, |field| &field.1)
    }

    /// Reads `[x, z]`, `[x, y, z]` or a table of x, z and perhaps y.
    pub fn as_point(&self) -> Option<Vec3> {
        let (x, y, z) = match self.items() {
            [x, z] => (x, &Self::Nil, z),
            [x, y, z] => (x, y, z),
            _ => (self.get("x"), self.get("y"), self.get("z")),
        };
        let y = if matches!(y, Self::Nil) { 0.0 } else { y.as_number()? };
        Some(Vec3::new(x.as_number()?, y, z.as_number()?))
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut out = Vec::with_capacity(64);
        self.append_to(&mut out);
        out
    }

    fn append_to(&self, out: &mut Vec<u8>) {
        let count = |out: &mut Vec<u8>, n: usize| out.extend((n as u32).to_le_bytes());
        match self {
            Self::Nil => out.push(0),
            Self::Bool(b) => out.extend([1, *b as u8]),
            Self::Number(n) => {
                out.push(2);
                out.extend(n.to_le_bytes());
            }
            Self::String(text) => {
                out.push(3);
                count(out, text.len());
                out.extend(text.as_bytes());
            }
            Self::List(items) => {
                out.push(4);
                count(out, items.len());
                items.iter().for_each(|item| item.append_to(out));
            }
            Self::Table(fields) => {
                out.push(5);
                count(out, fields.len());
                for (key, value) in fields {
                    count(out, key.len());
                    out.extend(key.as_bytes());
                    value.append_to(out);
                }
            }
        }
    }

    pub(crate) fn decode(encoded: &[u8]) -> Self {
        if encoded.is_empty() { Self::Nil } else { Reader(encoded).value() }
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn take<const N: usize>(&mut self) -> [u8; N] {
        let (taken, rest) = self.0.split_first_chunk().expect("the host sends whole values");
        self.0 = rest;
        *taken
    }

    fn count(&mut self) -> usize {
        u32::from_le_bytes(self.take()) as usize
    }

    fn text(&mut self) -> String {
        let length = self.count();
        let (taken, rest) = self.0.split_at(length);
        self.0 = rest;
        String::from_utf8_lossy(taken).into()
    }

    fn value(&mut self) -> Value {
        match self.take() {
            [1] => Value::Bool(self.take() != [0]),
            [2] => Value::Number(f64::from_le_bytes(self.take())),
            [3] => Value::String(self.text()),
            [4] => Value::List((0..self.count()).map(|_| self.value()).collect()),
            [5] => Value::Table((0..self.count()).map(|_| (self.text(), self.value())).collect()),
            _ => Value::Nil,
        }
    }
}

macro_rules! conversions {
    ($($name:ident: $from:ty => $to:expr,)*) => {$(
        impl From<$from> for Value {
            fn from($name: $from) -> Self {
                $to
            }
        }
    )*};
}

conversions! {
    b: bool => Self::Bool(b),
    n: f64 => Self::Number(n),
    n: i32 => Self::Number(n.into()),
    n: u32 => Self::Number(n.into()),
    text: &str => Self::String(text.into()),
    text: String => Self::String(text),
    p: Vec3 => Self::table([("x", p.x.into()), ("y", p.y.into()), ("z", p.z.into())]),
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nil, Into::into)
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        items.into_iter().collect()
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}
