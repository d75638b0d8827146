//! Rules in full, and the same rules with every field optional, from one list of fields.

macro_rules! rules_and_overrides {
    (
        $(#[$rules_doc:meta])* rules $rules:ident;
        $(#[$overrides_doc:meta])* overrides $overrides:ident { $($(#[$extra_doc:meta])* $extra:ident: $extra_type:ty,)* }
        $($(#[$doc:meta])* $field:ident: $type:ty,)*
    ) => {
        $(#[$rules_doc])*
        #[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        #[non_exhaustive]
        pub struct $rules {
            $($(#[$doc])* pub $field: $type,)*
        }

        $(#[$overrides_doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize)]
        #[non_exhaustive]
        pub struct $overrides {
            $($(#[$extra_doc])* pub $extra: Option<$extra_type>,)*
            $($(#[$doc])* pub $field: Option<$type>,)*
        }

        impl $overrides {
            fn apply_to(&self, rules: $rules) -> $rules {
                $rules { $($field: self.$field.unwrap_or(rules.$field),)* }
            }

            fn or(&self, parent: &Self) -> Self {
                Self { $($extra: self.$extra.or(parent.$extra),)* $($field: self.$field.or(parent.$field),)* }
            }
        }
    };
}

pub(crate) use rules_and_overrides;
