//! The sets of keys that several tables have.

/// Declares a table, and adds the sets of keys that it shares with others. serde's `flatten` would lose line numbers.
macro_rules! table {
    ($(#[$doc:meta])* $name:ident { $($keys:tt)* }) => {
        $(#[$doc])*
        #[derive(Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields, expecting = "a table")]
        pub(super) struct $name { $($keys)* }
    };
    ($(#[$doc:meta])* $name:ident + named $(+ $more:ident)* { $($keys:tt)* }) => {
        table! { $(#[$doc])* $name $(+ $more)* {
            $($keys)*
            /// What other tables, programs and `--set` call it.
            pub name: Option<String>,
        } }
    };
    ($(#[$doc:meta])* $name:ident + region $(+ $more:ident)* { $($keys:tt)* }) => {
        table! { $(#[$doc])* $name $(+ $more)* {
            $($keys)*
            pub r#box: Option<Rectangle>,
            pub circle: Option<Circle>,
        } }
    };
    ($(#[$doc:meta])* $name:ident + material $(+ $more:ident)* { $($keys:tt)* }) => {
        table! { $(#[$doc])* $name $(+ $more)* {
            $($keys)*
            /// The Coulomb coefficient.
            pub friction: Option<f32>,
            /// The ratio of the speeds after and before a bounce, from 0 to 1.
            pub restitution: Option<f32>,
        } }
    };
    ($(#[$doc:meta])* $name:ident + turning $(+ $more:ident)* { $($keys:tt)* }) => {
        table! { $(#[$doc])* $name $(+ $more)* {
            $($keys)*
            /// Whether balls turn, as uniform discs.
            pub spins: Option<bool>,
            /// The most torque that a contact resists rolling with, as a share of radius × load.
            pub rolling_friction: Option<f32>,
        } }
    };
    ($(#[$doc:meta])* $name:ident + ball $(+ $more:ident)* { $($keys:tt)* }) => {
        table! { $(#[$doc])* $name $(+ $more)* {
            $($keys)*
            /// The radius of a ball.
            pub radius: Option<f32>,
            /// The mass of a ball. The default is its area.
            pub mass: Option<f32>,
            pub color: Option<Color>,
            /// With false, a ball touches no ball and no link.
            pub collides: Option<bool>,
            /// The name of a group.
            pub group: Option<String>,
        } }
    };
    ($(#[$doc:meta])* $name:ident + mix $(+ $more:ident)* { $($keys:tt)* }) => {
        table! { $(#[$doc])* $name $(+ $more)* {
            $($keys)*
            pub radius: Option<Radii>,
            /// Mass per unit of area.
            pub density: Option<f32>,
            pub color: Option<Colors>,
            /// Colours to blend through, from the first ball made to the last.
            pub gradient: Option<Vec<Color>>,
            /// The name of a group.
            pub group: Option<String>,
            /// The seed of its random choices.
            pub seed: Option<Count>,
        } }
    };
    ($(#[$doc:meta])* $name:ident + link $(+ $more:ident)* { $($keys:tt)* }) => {
        table! { $(#[$doc])* $name $(+ $more)* {
            $($keys)*
            /// A spring's force per unit of extension.
            pub stiffness: Option<f32>,
            /// A spring's force per unit of stretching speed.
            pub damping: Option<f32>,
            /// A link tears when (distance − length) / length passes this.
            pub tear_strain: Option<f32>,
            /// A link tears when its tension passes this.
            pub tear_force: Option<f32>,
            /// Whether a link collides along its length.
            pub solid: Option<bool>,
        } }
    };
}
pub(super) use table;
