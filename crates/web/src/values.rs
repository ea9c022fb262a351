//! JavaScript's values, on their way into a call and out of it.

use std::cell::RefCell;
use std::rc::Rc;

use jostle_bindings::{Error, Fields, Given, Layer, Numbers, Reply, message_of};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// An object, an array or a typed array.
    pub type Object;

    #[wasm_bindgen(constructor)]
    fn new() -> Object;
    #[wasm_bindgen(method, getter)]
    fn length(this: &Object) -> u32;
    #[wasm_bindgen(method, indexing_getter)]
    fn item(this: &Object, index: u32) -> JsValue;
    #[wasm_bindgen(method, indexing_setter)]
    fn set(this: &Object, key: &JsValue, value: JsValue);
    #[wasm_bindgen(static_method_of = Object, catch)]
    fn entries(object: &JsValue) -> Result<Object, JsValue>;
    // These two are several times as fast as `as_f64`, whose answer comes back through the memory.
    #[wasm_bindgen(js_namespace = Number, js_name = isFinite)]
    fn is_finite(value: &JsValue) -> bool;
    #[wasm_bindgen(js_name = Number)]
    fn number(value: &JsValue) -> f64;
    #[wasm_bindgen(js_namespace = ArrayBuffer, js_name = isView)]
    fn is_view(value: &JsValue) -> bool;
    #[wasm_bindgen(js_namespace = Array, js_name = of)]
    fn pair(first: JsValue, second: JsValue) -> JsValue;
}

/// What a program has passed.
pub struct Passed(pub JsValue);

pub fn items(list: Object) -> impl ExactSizeIterator<Item = Passed> {
    (0..list.length()).map(move |index| Passed(list.item(index)))
}

impl Given for Passed {
    type Thrown = JsValue;
    type Items = Box<dyn Iterator<Item = Result<Self, JsValue>>>;

    fn layer(&self) -> Result<Layer<Self>, JsValue> {
        let value = &self.0;
        Ok(if is_finite(value) {
            let number = number(value);
            let is_whole = number >= 0.0 && number < u64::MAX as f64 && number.fract() == 0.0;
            if is_whole {
                Layer::Whole(number as u64)
            } else {
                Layer::Number(number)
            }
        } else if value.is_array() || is_view(value) {
            let items: Self::Items = Box::new(items(value.clone().unchecked_into()).map(Ok));
            Layer::List(items)
        } else if value.is_null_or_undefined() {
            Layer::Nothing
        } else if let Some(flag) = value.as_bool() {
            Layer::Flag(flag)
        } else if let Some(text) = value.as_string() {
            Layer::Text(text)
        } else if let Some(number) = value.as_f64() {
            Layer::Number(number)
        } else if value.is_object() {
            Layer::Table(items(Object::entries(value)?).map(entry).collect())
        } else {
            Layer::Other(value.js_typeof().as_string().unwrap_or_default())
        })
    }

    fn thrown(error: Error) -> JsValue {
        JsError::new(&message_of(&error)).into()
    }
}

fn entry(pair: Passed) -> (String, Passed) {
    let pair: Object = pair.0.unchecked_into();
    let key = pair.item(0).as_string().unwrap_or_default();
    (in_snake_case(&key), Passed(pair.item(1)))
}

fn in_snake_case(name: &str) -> String {
    let mut changed = String::with_capacity(name.len());
    for letter in name.chars() {
        changed.extend(letter.is_ascii_uppercase().then_some('_'));
        changed.push(letter.to_ascii_lowercase());
    }
    changed
}

fn in_camel_case(name: &str) -> JsValue {
    let mut changed = String::from(name);
    while let Some(at) = changed.find('_') {
        changed.remove(at);
        changed[at..=at].make_ascii_uppercase();
    }
    changed.into()
}

/// The names of an object's fields.
type Keys = Rc<[JsValue]>;

fn keys_of(fields: &Fields) -> Keys {
    fields.iter().map(|(name, _)| in_camel_case(name)).collect()
}

/// They are kept, since making a string costs more than all else in a record.
fn keys_of_class(class: &'static str, fields: &Fields) -> Keys {
    thread_local! {
        static KNOWN: RefCell<Vec<(&'static str, Keys)>> = RefCell::default();
    }
    KNOWN.with_borrow_mut(|known| {
        if let Some((_, keys)) = known.iter().find(|(name, _)| *name == class) {
            return keys.clone();
        }
        let keys = keys_of(fields);
        known.push((class, keys.clone()));
        keys
    })
}

fn object(keys: &[JsValue], fields: Fields) -> JsValue {
    let object = Object::new();
    for (key, (_, value)) in keys.iter().zip(fields) {
        object.set(key, returned(value));
    }
    object.into()
}

/// A number is exact for longer than any run could go on making balls.
pub fn as_numbers(ids: Vec<u64>) -> Vec<f64> {
    ids.into_iter().map(|id| id as f64).collect()
}

/// Arrays are flat.
pub fn returned(reply: Reply) -> JsValue {
    match reply {
        Reply::Nothing => JsValue::NULL,
        Reply::Flag(flag) => flag.into(),
        Reply::Whole(number) => (number as f64).into(),
        Reply::Number(number) => number.into(),
        Reply::Text(text) => JsValue::from_str(&text),
        Reply::List(items) => Vec::from_iter(items.into_iter().map(returned)).into(),
        Reply::Pair(both) => {
            let [first, second] = both.map(returned);
            pair(first, second)
        }
        Reply::Record(class, fields) => object(&keys_of_class(class, &fields), fields),
        Reply::Table(fields) => object(&keys_of(&fields), fields),
        Reply::Array(Numbers::Floats(items), _) => items.into(),
        Reply::Array(Numbers::Ids(ids), _) => as_numbers(ids).into(),
        Reply::Array(Numbers::IdsOrNone(ids), _) => {
            Vec::from_iter(ids.into_iter().map(|id| id as f64)).into()
        }
    }
}
