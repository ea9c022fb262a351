//! Python's values, on their way into a call and out of it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use jostle_bindings::{Error, Fields, Given, Layer, Numbers, Reply};
use numpy::{Element, IntoPyArray, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{
    PyBool, PyDict, PyFloat, PyInt, PyIterator, PyList, PyMapping, PyString, PyTuple, PyType,
};
use pyo3::{IntoPyObjectExt, intern};

/// What a program has passed.
pub struct Passed<'py>(pub Bound<'py, PyAny>);

pub struct Items<'py>(Bound<'py, PyIterator>);

impl<'py> Iterator for Items<'py> {
    type Item = PyResult<Passed<'py>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().map(|item| item.map(Passed))
    }
}

impl<'py> Given for Passed<'py> {
    type Thrown = PyErr;
    type Items = Items<'py>;

    fn layer(&self) -> PyResult<Layer<Self>> {
        let value = &self.0;
        let tolist = intern!(value.py(), "tolist");
        let pair = |(key, item): (Bound<'py, PyAny>, _)| (key.to_string(), Self(item));
        Ok(if value.is_none() {
            Layer::Nothing
        } else if let Ok(flag) = value.cast::<PyBool>() {
            Layer::Flag(flag.is_true())
        } else if value.is_instance_of::<PyInt>() {
            // One that is too large even for a float is refused as infinite.
            let float = |_| Layer::Number(value.extract().unwrap_or(f64::INFINITY));
            value.extract().map_or_else(float, Layer::Whole)
        } else if value.is_instance_of::<PyTuple>() || value.is_instance_of::<PyList>() {
            Layer::List(Items(value.try_iter()?))
        } else if let Ok(number) = value.cast::<PyFloat>() {
            Layer::Number(number.value())
        } else if let Ok(text) = value.cast::<PyString>() {
            Layer::Text(text.to_cow()?.into())
        } else if let Ok(table) = value.cast::<PyDict>() {
            Layer::Table(table.iter().map(pair).collect())
        } else if let Some(plain) = plain_form(value, tolist)? {
            return Self(plain).layer();
        } else if let Ok(table) = value.cast::<PyMapping>() {
            let pairs: Vec<_> = table.items()?.extract()?;
            Layer::Table(pairs.into_iter().map(pair).collect())
        } else if let Ok(items) = value.try_iter() {
            Layer::List(Items(items))
        } else {
            Layer::Other(value.get_type().name()?.to_string())
        })
    }

    fn thrown(error: Error) -> PyErr {
        crate::raised(error)
    }
}

/// One of numpy's arrays or numbers as a list or a number. Its longest float has no such form.
fn plain_form<'py>(
    value: &Bound<'py, PyAny>,
    tolist: &Bound<'py, PyString>,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    let plain = value
        .getattr_opt(tolist)?
        .map(|method| method.call0())
        .transpose()?;
    Ok(plain.filter(|plain| !plain.get_type().is(value.get_type())))
}

/// A class of `_records.py`.
struct Class {
    class: Py<PyType>,
    is_tuple: bool,
    names: Vec<Py<PyString>>,
}

impl Class {
    fn named(py: Python<'_>, name: &'static str, fields: &Fields) -> PyResult<Rc<Self>> {
        thread_local! {
            static CLASSES: RefCell<HashMap<&'static str, Rc<Class>>> = RefCell::default();
        }
        if let Some(known) = CLASSES.with_borrow(|classes| classes.get(name).cloned()) {
            return Ok(known);
        }
        let class = py
            .import("jostle._records")?
            .getattr(name)?
            .cast_into::<PyType>()?;
        let found = Rc::new(Self {
            is_tuple: class.is_subclass_of::<PyTuple>()?,
            class: class.unbind(),
            names: fields
                .iter()
                .map(|(name, _)| PyString::intern(py, name).unbind())
                .collect(),
        });
        CLASSES.with_borrow_mut(|classes| classes.insert(name, found.clone()));
        Ok(found)
    }

    fn instance<'py>(&self, py: Python<'py>, fields: Fields) -> PyResult<Bound<'py, PyAny>> {
        let class = self.class.bind(py);
        let values = fields.into_iter().map(|(_, value)| value);
        if self.is_tuple {
            return class.call1(tuple(py, values)?);
        }
        // Filled as pickle does it: the `__init__` of a frozen dataclass takes several times as long.
        let record = class.call_method1(intern!(py, "__new__"), (class,))?;
        let attributes = record.getattr(intern!(py, "__dict__"))?;
        for (name, value) in self.names.iter().zip(values) {
            attributes.set_item(name, frozen(py, value)?)?;
        }
        Ok(record)
    }
}

fn tuple<'py>(
    py: Python<'py>,
    items: impl Iterator<Item = Reply>,
) -> PyResult<Bound<'py, PyTuple>> {
    PyTuple::new(py, all_frozen(py, items)?)
}

fn all_frozen<'py>(
    py: Python<'py>,
    items: impl Iterator<Item = Reply>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    items.map(|item| frozen(py, item)).collect()
}

fn array<T: Element>(py: Python<'_>, items: Vec<T>, width: usize) -> PyResult<Bound<'_, PyAny>> {
    let rows = items.len() / width;
    let flat = items.into_pyarray(py);
    match width {
        1 => Ok(flat.into_any()),
        _ => Ok(flat.reshape([rows, width])?.into_any()),
    }
}

/// With tuples for its lists.
fn frozen(py: Python<'_>, reply: Reply) -> PyResult<Bound<'_, PyAny>> {
    match reply {
        Reply::Nothing => Ok(py.None().into_bound(py)),
        Reply::Flag(flag) => flag.into_bound_py_any(py),
        Reply::Whole(number) => number.into_bound_py_any(py),
        Reply::Number(number) => number.into_bound_py_any(py),
        Reply::Text(text) => text.into_bound_py_any(py),
        Reply::List(items) => Ok(tuple(py, items.into_iter())?.into_any()),
        Reply::Pair(both) => {
            let [first, second] = *both;
            (frozen(py, first)?, frozen(py, second)?).into_bound_py_any(py)
        }
        Reply::Record(class, fields) => Class::named(py, class, &fields)?.instance(py, fields),
        Reply::Table(fields) => {
            let table = PyDict::new(py);
            for (name, value) in fields {
                table.set_item(name, frozen(py, value)?)?;
            }
            Ok(table.into_any())
        }
        Reply::Array(Numbers::Floats(items), width) => array(py, items, width),
        Reply::Array(Numbers::Ids(items), width) => array(py, items, width),
        Reply::Array(Numbers::IdsOrNone(items), width) => array(py, items, width),
    }
}

/// Only an outermost list is a list.
pub fn returned(py: Python<'_>, reply: Reply) -> PyResult<Bound<'_, PyAny>> {
    match reply {
        Reply::List(items) => all_frozen(py, items.into_iter())?.into_bound_py_any(py),
        other => frozen(py, other),
    }
}
