//! The native part of the Python package. `jostle/` gives it its Python face.

mod forks;
mod pictures;
mod pools;
mod values;

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use jostle_bindings::{self as bindings, Call, Error, ErrorKind, NewBalls, Painter, Simulation};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::exceptions::{PyFloatingPointError, PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use values::Passed;

/// A long step comes back to Python this often, so that it can answer Ctrl-C.
const PATIENCE: Duration = Duration::from_millis(50);

fn raised(error: Error) -> PyErr {
    let message = bindings::message_of(&error);
    match error.kind() {
        ErrorKind::System => PyOSError::new_err(message),
        ErrorKind::NotFinite => PyFloatingPointError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

struct State {
    simulation: Simulation,
    painter: Painter,
}

/// The box matters: Python aligns its objects to 16 bytes, and a world needs 32.
#[pyclass(frozen, module = "jostle._native")]
struct Native(Box<Mutex<State>>);

impl Native {
    fn holding(simulation: bindings::Result<Simulation>) -> PyResult<Self> {
        let simulation = simulation.map_err(raised)?;
        Ok(Self(Box::new(Mutex::new(State {
            simulation,
            painter: Painter::default(),
        }))))
    }

    /// Waits for its turn without the GIL, so another Python thread may be stepping it.
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut State) -> bindings::Result<T> + Send,
    ) -> PyResult<T> {
        let in_turn = || work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner));
        forks::detached(py, in_turn).map_err(raised)
    }

    /// The same, for work that may be shared among threads.
    fn on_threads<T: Send>(
        &self,
        py: Python<'_>,
        threads: usize,
        work: impl FnOnce(&mut State) -> bindings::Result<T> + Send,
    ) -> PyResult<T> {
        let pool = pools::of_size(threads).map_err(raised)?;
        self.with(py, |state| {
            pools::attach(state.simulation.world_mut(), pool)?;
            work(state)
        })
    }
}

#[pymethods]
impl Native {
    #[new]
    fn new() -> PyResult<Self> {
        Self::holding(Ok(Simulation::default()))
    }

    #[staticmethod]
    fn built_in(py: Python<'_>, name: &str) -> PyResult<Self> {
        Self::holding(py.detach(|| bindings::load_built_in(name)))
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        Self::holding(py.detach(|| Simulation::load(path)))
    }

    #[staticmethod]
    fn from_toml(py: Python<'_>, text: &str) -> PyResult<Self> {
        Self::holding(py.detach(|| Simulation::from_toml(text)))
    }

    #[staticmethod]
    fn from_snapshot(py: Python<'_>, data: &[u8]) -> PyResult<Self> {
        Self::holding(py.detach(|| Simulation::from_snapshot(data)))
    }

    fn to_snapshot(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.with(py, |state| Ok(state.simulation.to_snapshot()))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.with(py, |state| state.simulation.save(path))
    }

    #[pyo3(signature = (name, /, *arguments))]
    fn call<'py>(
        &self,
        name: &str,
        arguments: &Bound<'py, PyTuple>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = arguments.py();
        let call = Call::prepare(name, arguments.iter().map(Passed))?;
        // It keeps the GIL if it need not wait: beside a busy thread, getting that back takes milliseconds.
        let reply = match self.0.try_lock().ok() {
            Some(mut state) => call(&mut state.simulation).map_err(raised),
            None => self.with(py, |state| call(&mut state.simulation)),
        };
        values::returned(py, reply?)
    }

    /// Steps some of the frames, and returns how many.
    fn step_some(&self, py: Python<'_>, frames: u64, threads: usize) -> PyResult<u64> {
        self.on_threads(py, threads, |state| {
            let start = Instant::now();
            let mut done = 0;
            while done < frames && start.elapsed() < PATIENCE {
                state.simulation.step()?;
                done += 1;
            }
            Ok(done)
        })
    }

    fn add_balls<'py>(
        &self,
        py: Python<'py>,
        shared: Bound<'py, PyAny>,
        columns: [PyReadonlyArray1<'py, f32>; 4],
        color: &[u8],
    ) -> PyResult<Bound<'py, PyArray1<u64>>> {
        let [positions, velocity, radius, mass] =
            columns.each_ref().map(|column| column.as_slice());
        let new = NewBalls {
            shared: &bindings::copy("keys", &Passed(shared))?,
            positions: positions?,
            velocity: velocity?,
            radius: radius?,
            mass: mass?,
            color,
        };
        let ids = self.with(py, |state| bindings::add_balls(&mut state.simulation, new))?;
        Ok(ids.into_pyarray(py))
    }

    fn read<'py>(&self, py: Python<'py>, array: &str) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let values = self.with(py, |state| {
            let mut values = vec![0.0; bindings::length_of(&state.simulation, array)];
            bindings::read(&state.simulation, array, &mut values).map(|()| values)
        })?;
        Ok(values.into_pyarray(py))
    }

    fn read_into(
        &self,
        py: Python<'_>,
        array: &str,
        mut out: PyReadwriteArray1<'_, f32>,
    ) -> PyResult<()> {
        let out = out.as_slice_mut()?;
        self.with(py, |state| bindings::read(&state.simulation, array, out))
    }

    fn write(
        &self,
        py: Python<'_>,
        array: &str,
        values: PyReadonlyArray1<'_, f32>,
        threads: usize,
    ) -> PyResult<()> {
        let values = values.as_slice()?;
        self.on_threads(py, threads, |state| {
            bindings::write(&mut state.simulation, array, values)
        })
    }

    fn draw<'py>(
        &self,
        py: Python<'py>,
        size: [usize; 2],
        threads: usize,
    ) -> PyResult<Bound<'py, PyArray1<u8>>> {
        let pixels = self.on_threads(py, threads, |state| {
            state.painter.draw(&state.simulation, size)?;
            state.painter.bytes::<3>()
        })?;
        Ok(pixels.into_pyarray(py))
    }
}

#[pyfunction]
fn scene_names() -> Vec<String> {
    bindings::scene_names()
}

#[pyfunction]
fn scene_text(name: &str) -> PyResult<&'static str> {
    bindings::scene_text(name).map_err(raised)
}

/// Starts that many threads, or says why not.
#[pyfunction]
fn check_threads(threads: usize) -> PyResult<()> {
    pools::of_size(threads).map(drop).map_err(raised)
}

#[pyfunction]
fn core_count() -> usize {
    std::thread::available_parallelism()
        .map_or(1, usize::from)
        .min(jostle_core::limits::THREADS)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::forks::{after_fork_in_child, after_fork_in_parent, before_fork};
    #[pymodule_export]
    use super::pictures::encode_png;
    #[pymodule_export]
    use super::{Native, check_threads, core_count, scene_names, scene_text};
}
