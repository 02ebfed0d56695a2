"""For each language, its tree-sitter package and what that grammar's node types mean to us."""

# ruff: noqa: RUF012 (nothing changes these sets)

from typing import NamedTuple


class Grammar(NamedTuple):
    package: str
    types: set[str]  # definitions that hold others
    functions: set[str]
    values: set[str]  # definitions only outside functions
    literals: set[str]  # in which white space counts
    closures: set[str] = set()  # what else has local variables
    wrappers: set[str] = set()  # around a definition and part of it, as `export const` is
    annotations: set[str] = set()  # beside a definition and part of it
    numbered: set[str] = set()  # constants that can take their value from their position
    headings: set[str] = set()  # what names the file's package
    loader: str = "language"
    is_script: bool = False


JAVASCRIPT = Grammar(
    package="tree_sitter_javascript",
    types={
        "class_declaration",
        "abstract_class_declaration",
        "class",
        "interface_declaration",
        "type_alias_declaration",
        "enum_declaration",
        "internal_module",
        "module",
    },
    functions={
        "function_declaration",
        "generator_function_declaration",
        "function_expression",
        "generator_function",
        "function_signature",
        "method_definition",
        "method_signature",
        "abstract_method_signature",
    },
    values={
        "variable_declarator",
        "field_definition",
        "public_field_definition",
        "property_signature",
        "enum_assignment",
        "pair",
        "assignment_expression",
    },
    literals={"string", "string_fragment", "regex"},
    closures={"arrow_function", "function_expression", "generator_function", "class_static_block"},
    wrappers={"export_statement", "lexical_declaration", "variable_declaration", "ambient_declaration"},
    annotations={"decorator"},
    is_script=True,
)
TYPESCRIPT = JAVASCRIPT._replace(package="tree_sitter_typescript", loader="language_typescript")
TSX = TYPESCRIPT._replace(loader="language_tsx")
GO = Grammar(
    package="tree_sitter_go",
    types={"type_spec", "type_alias"},
    functions={"function_declaration", "method_declaration", "method_elem"},
    values={"const_spec", "var_spec", "field_declaration"},
    literals={"interpreted_string_literal", "raw_string_literal", "rune_literal"},
    closures={"func_literal"},
    wrappers={"type_declaration", "const_declaration", "var_declaration", "var_spec_list"},
    numbered={"const_spec"},
    headings={"package_clause"},
)
RUST = Grammar(
    package="tree_sitter_rust",
    types={"struct_item", "enum_item", "union_item", "trait_item", "impl_item", "mod_item", "enum_variant"},
    functions={"function_item", "function_signature_item", "macro_definition"},
    values={"const_item", "static_item", "type_item", "associated_type", "field_declaration"},
    literals={"string_literal", "raw_string_literal", "char_literal"},
    annotations={"attribute_item"},
)
JAVA = Grammar(
    package="tree_sitter_java",
    types={
        "class_declaration",
        "interface_declaration",
        "enum_declaration",
        "record_declaration",
        "annotation_type_declaration",
    },
    functions={
        "method_declaration",
        "constructor_declaration",
        "compact_constructor_declaration",
        "annotation_type_element_declaration",
    },
    values={"variable_declarator", "enum_constant"},
    literals={"string_literal", "character_literal"},
    closures={"block"},
    wrappers={"field_declaration", "constant_declaration"},
    headings={"package_declaration"},
)
C = Grammar(
    package="tree_sitter_c",
    types={
        "struct_specifier",
        "union_specifier",
        "enum_specifier",
        "class_specifier",
        "namespace_definition",
    },
    functions={"function_definition", "preproc_def", "preproc_function_def"},
    values={
        "declaration",
        "field_declaration",
        "type_definition",
        "enumerator",
        "alias_declaration",
        "concept_definition",
    },
    literals={"string_literal", "raw_string_literal", "char_literal"},
    closures={"lambda_expression"},
    wrappers={"template_declaration"},
    numbered={"enumerator"},
)
CPP = C._replace(package="tree_sitter_cpp")
C_SHARP = Grammar(
    package="tree_sitter_c_sharp",
    types={
        "namespace_declaration",
        "class_declaration",
        "struct_declaration",
        "interface_declaration",
        "enum_declaration",
        "record_declaration",
    },
    functions={
        "method_declaration",
        "constructor_declaration",
        "property_declaration",
        "event_declaration",
        "delegate_declaration",
        "local_function_statement",
    },
    values={"variable_declarator", "enum_member_declaration"},
    literals={
        "string_literal",
        "verbatim_string_literal",
        "raw_string_literal",
        "interpolated_string_expression",
        "character_literal",
    },
    closures={"block"},
    wrappers={"variable_declaration", "field_declaration", "event_field_declaration"},
    headings={"file_scoped_namespace_declaration"},
)
KOTLIN = Grammar(
    package="tree_sitter_kotlin",
    types={"class_declaration", "object_declaration"},
    functions={"function_declaration"},
    values={"property_declaration", "class_parameter", "enum_entry", "type_alias"},
    literals={"string_literal", "multiline_string_literal", "character_literal"},
    closures={"block", "lambda_literal"},
    # At the top of a file, the grammar can read `@Name(…)` as an expression of its own.
    annotations={"annotated_expression"},
    headings={"package_header"},
)
RUBY = Grammar(
    package="tree_sitter_ruby",
    types={"class", "module"},
    functions={"method", "singleton_method"},
    values={"assignment"},
    literals={"string", "regex", "heredoc_content", "subshell", "delimited_symbol"},
    closures={"block", "do_block"},
)
PHP = Grammar(
    package="tree_sitter_php",
    loader="language_php",
    types={"class_declaration", "interface_declaration", "trait_declaration", "enum_declaration"},
    functions={"function_definition", "method_declaration"},
    values={"const_element", "property_element", "enum_case"},
    literals={"string", "encapsed_string", "heredoc", "nowdoc"},
    wrappers={"const_declaration", "property_declaration"},
    headings={"namespace_definition"},
)
SWIFT = Grammar(
    package="tree_sitter_swift",
    types={"class_declaration", "protocol_declaration"},
    functions={
        "function_declaration",
        "protocol_function_declaration",
        "init_declaration",
        "deinit_declaration",
        "subscript_declaration",
    },
    values={"property_declaration", "protocol_property_declaration", "typealias_declaration", "enum_entry"},
    literals={"line_string_literal", "multi_line_string_literal", "raw_string_literal", "regex_literal"},
    closures={"statements"},
)

# By suffix. A second grammar is for what the first rejects: JavaScript with Flow's types, or a header in C.
GRAMMARS: dict[str, tuple[Grammar, ...]] = {
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), (JAVASCRIPT, TSX)),
    **dict.fromkeys((".ts", ".mts", ".cts"), (TYPESCRIPT,)),
    ".tsx": (TSX,),
    ".go": (GO,),
    ".rs": (RUST,),
    ".java": (JAVA,),
    ".c": (C,),
    ".h": (CPP, C),
    **dict.fromkeys((".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx"), (CPP,)),
    ".cs": (C_SHARP,),
    **dict.fromkeys((".kt", ".kts"), (KOTLIN,)),
    **dict.fromkeys((".rb", ".rake"), (RUBY,)),
    ".php": (PHP,),
    ".swift": (SWIFT,),
}
