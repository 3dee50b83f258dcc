#include "ecosystems/go/scan/evaluator.hpp"

#include <algorithm>
#include <utility>

#include "base/text/text.hpp"
#include "ecosystems/go/scan/literals.hpp"

namespace assay::go {
namespace {

using Role = Binding::Role;

constexpr int k_fuel = 200;
constexpr int k_max_names_in_scope = 2000;
/// tree-sitter takes up to a hundred times the size of the text.
constexpr std::size_t k_max_item_size = std::size_t{8} << 20;

/// The parts of `{a, b}` or `T{a, b}`, and its type.
struct Composite {
  std::vector<syntax::Node> elements;
  syntax::Node type;
};

std::optional<Composite> composite_of(const Value& value) {
  if (value.node.type() == "composite_literal") {
    return Composite{value.node.field("body").children(), value.node.field("type")};
  }
  if (value.node.type() == "literal_value") {
    return Composite{value.node.children(), value.type};
  }
  return std::nullopt;
}

/// A group in parentheses may declare any of its words.
std::unordered_map<std::string_view, std::vector<const Item*>> declarers_in(
    const Outline& outline) {
  std::unordered_map<std::string_view, std::vector<const Item*>> declarers;
  for (const Item& item : outline.items) {
    if (item.keyword == "func" || item.keyword == "import") {
      continue;
    }
    for (std::string_view rest = item.name.empty() ? item.text : item.name; !rest.empty();) {
      const std::string_view word = leading_word(rest);
      rest.remove_prefix(std::max<std::size_t>(word.size(), 1));
      if (!word.empty()) {
        std::vector<const Item*>& items = declarers[word];
        if (items.empty() || items.back() != &item) {
          items.push_back(&item);
        }
      }
    }
  }
  return declarers;
}

/// `.b.c` for `a[0].b.c`.
std::string_view last_names_of(std::string_view text) {
  std::size_t start = text.size();
  while (start > 0 && (is_word_byte(text[start - 1]) || text[start - 1] == '.')) {
    --start;
  }
  return text.substr(start);
}

}  // namespace

/// Without the end of its line, a variable or a type only parses after a slow search for a repair.
std::string_view Evaluator::text_to_parse(const Item& item) const {
  if (item.text.size() > k_max_item_size) {
    return "";
  }
  std::string_view rest(item.text.end(), m_outline.source.end());
  consume(rest, "\r");
  return consume(rest, "\n") ? std::string_view(item.text.begin(), rest.begin()) : item.text;
}

syntax::Node Evaluator::parse(const Item& item) {
  return m_documents
      .try_emplace(&item, syntax::Language::go, text_to_parse(item), m_memory, item.line)
      .first->second.root()
      .first_child();
}

syntax::Document Evaluator::parse_apart(const Item& item) const {
  return {syntax::Language::go, text_to_parse(item), m_memory, item.line};
}

Scope Evaluator::bind(Binding binding) {
  return &m_bindings.emplace_back(binding);
}

Scope Evaluator::hide(std::string_view name, Scope scope) {
  return bind({.name = name, .outer = scope});
}

Scope Evaluator::declare_values(const std::vector<syntax::Node>& names, syntax::Node values,
                                Scope scope) {
  const auto expressions = values.children();
  for (std::size_t index = 0; index < names.size(); ++index) {
    scope = names.size() == expressions.size()
                ? bind({names[index].text(), Role::value, expressions[index], nullptr, scope})
                : hide(names[index].text(), scope);
  }
  return scope;
}

Scope Evaluator::declare(syntax::Node statement, Scope scope) {
  const std::string_view type = statement.type();
  if (type == "short_var_declaration") {
    return declare_values(statement.field("left").children(), statement.field("right"), scope);
  }
  if (type == "var_spec" || type == "const_spec") {
    return declare_values(statement.fields("name"), statement.field("value"), scope);
  }
  if (type == "type_spec" || type == "type_alias") {
    return bind(
        {statement.field("name").text(), Role::type, statement.field("type"), nullptr, scope});
  }
  if (type == "range_clause") {
    Role role = Role::row_key;
    for (const syntax::Node& name : statement.field("left").children()) {
      scope = bind({name.text(), std::exchange(role, Role::row_value), statement.field("right"),
                    statement.text().begin(), scope});
    }
  } else if (type == "for_clause") {
    for (const syntax::Node& name : statement.field("initializer").field("left").children()) {
      scope = bind({name.text(), Role::row_key, {}, statement.text().begin(), scope});
    }
  } else if (type == "var_declaration" || type == "var_spec_list" || type == "const_declaration" ||
             type == "type_declaration") {
    for (const syntax::Node& spec : statement.children()) {
      scope = declare(spec, scope);
    }
  }
  return scope;
}

const Binding* Evaluator::find_local(std::string_view name, Scope scope) {
  static const Binding beyond_reach;
  for (int left = k_max_names_in_scope; scope != nullptr && scope->name != name; --left) {
    if (left == 0) {
      return &beyond_reach;
    }
    scope = scope->outer;
  }
  return scope;
}

const Binding* Evaluator::find(std::string_view name, Scope scope) {
  if (const Binding* local = find_local(name, scope)) {
    return local;
  }
  auto& declarers = m_declarers ? *m_declarers : m_declarers.emplace(declarers_in(m_outline));
  for (const Item* item : std::exchange(declarers[name], {})) {
    if (m_globals.contains(name) || !m_declared.insert(item).second) {
      continue;
    }
    for (Scope each = declare(parse(*item), nullptr); each != nullptr; each = each->outer) {
      m_globals.emplace(each->name, each);
    }
  }
  const auto global = m_globals.find(name);
  return global == m_globals.end() ? nullptr : global->second;
}

const Item* Evaluator::function_named(std::string_view name) {
  if (m_functions.empty()) {
    for (const Item& item : m_outline.items) {
      if (item.keyword == "func" && !item.name.empty()) {
        m_functions.emplace(item.name, &item);
      }
    }
  }
  const auto found = m_functions.find(name);
  return found == m_functions.end() ? nullptr : found->second;
}

void Evaluator::enter(std::string_view function_text) {
  m_assignments = {};
  for (auto sign = function_text.find('='); sign != std::string_view::npos;
       sign = function_text.find('=', sign + 1)) {
    std::string_view before = function_text.substr(0, sign);
    before.remove_suffix(before.ends_with('+') ? 1 : 0);
    before = before.substr(0, before.find_last_not_of(" \t\r\n") + 1);
    const std::string_view names = last_names_of(before);
    const std::string_view lead = before.substr(0, before.size() - names.size());
    if (!function_text.substr(sign).starts_with("==") &&
        (!names.empty() || before.ends_with(']')) && !lead.ends_with("var ") &&
        !lead.ends_with("const ")) {
      m_assignments[names].push_back(before);
    }
  }
}

bool Evaluator::is_assigned(std::string_view target) const {
  const auto found = m_assignments.find(last_names_of(target));
  return found != m_assignments.end() &&
         std::ranges::any_of(found->second, [&](std::string_view before) {
           return before.ends_with(target) &&
                  last_names_of(before.substr(0, before.size() - target.size())).empty();
         });
}

std::optional<std::string> Evaluator::string_of(const Value& value, std::optional<Choice>& choice) {
  m_fuel = k_fuel;
  auto text = evaluate(value);
  choice = std::exchange(m_needed, std::nullopt);
  return text;
}

std::vector<Row> Evaluator::rows_of(const Value& table) {
  m_fuel = k_fuel;
  if (!is_assigned(table.node.text())) {
    chosen_row(nullptr, table);
  }
  std::optional<Choice> choice = std::exchange(m_needed, std::nullopt);
  return choice && choice->loop == nullptr ? std::move(choice->rows) : std::vector<Row>();
}

std::optional<std::string> Evaluator::title_of(const Row& row) {
  m_fuel = k_fuel;
  const Value record = resolve(row.value);
  const auto composite = composite_of(record);
  const bool is_no_struct = row.value.type.type() == "pointer_type" ||
                            (!composite && record.node.type().ends_with("_literal"));
  std::optional<std::string> title = composite || is_no_struct ? std::optional("") : std::nullopt;
  if (composite && !is_no_struct && !composite->elements.empty() &&
      composite->elements.front().type() != "keyed_element" &&
      !underlying(composite->type, record.scope)) {
    title.reset();
  }
  for (const char* name : {"Desc", "Name"}) {
    if (const Value field = field_of(record, name); field.node && title == "" && !is_no_struct) {
      title = evaluate(field);
    }
  }
  return std::exchange(m_needed, std::nullopt) ? std::nullopt : title;
}

std::optional<std::string> Evaluator::evaluate(const Value& value) {
  const std::string_view written = value.node.type();
  if ((written == "identifier" || written == "selector_expression") &&
      is_assigned(value.node.text())) {
    return std::nullopt;
  }
  m_field_is_omitted = false;
  const Value resolved = resolve(value);
  const syntax::Node node = resolved.node;
  if (node.type() == "binary_expression" && node.field("operator").text() == "+") {
    const auto left = evaluate({node.field("left"), resolved.scope});
    const auto right = left ? evaluate({node.field("right"), resolved.scope}) : std::nullopt;
    return left && right ? std::optional(*left + *right) : std::nullopt;
  }
  if (node.type().ends_with("_string_literal")) {
    return unquote(node.text());
  }
  return m_field_is_omitted ? std::optional("") : std::nullopt;
}

/// Follows names, fields and indexes to the expression that they stand for, or to none.
Value Evaluator::resolve(const Value& value) {
  const syntax::Node node = value.node;
  const std::string_view type = node.type();
  if (--m_fuel < 0 || m_needed) {
    return {};
  }
  if (type == "literal_element" || type == "parenthesized_expression") {
    return resolve({node.first_child(), value.scope, value.type});
  }
  if (type == "unary_expression") {
    return resolve({node.field("operand"), value.scope});
  }
  if (type == "identifier") {
    return resolve(resolve_name(value));
  }
  if (type == "selector_expression") {
    return resolve(
        field_of(resolve({node.field("operand"), value.scope}), node.field("field").text()));
  }
  if (type == "index_expression") {
    const Binding* index = find_local(node.field("index").text(), value.scope);
    const syntax::Node table = node.field("operand");
    const bool is_loop_index = index != nullptr && index->role == Role::row_key &&
                               (!index->node || index->node.text() == table.text());
    const Row* row = is_loop_index ? chosen_row(index->loop, {table, value.scope}) : nullptr;
    return row == nullptr ? Value() : resolve(row->value);
  }
  return value;
}

Value Evaluator::resolve_name(const Value& name) {
  const Binding* binding = find(name.node.text(), name.scope);
  if (binding == nullptr || binding->role == Role::unknown || binding->role == Role::type) {
    return {};
  }
  if (binding->role == Role::value) {
    return {binding->node, binding->outer};
  }
  const Row* row = chosen_row(binding->loop, {binding->node, binding->outer});
  if (row == nullptr) {
    return {};
  }
  return binding->role == Role::row_key ? row->key : row->value;
}

const Row* Evaluator::chosen_row(const char* loop, const Value& table) {
  if (const auto chosen = m_chosen.find(loop); chosen != m_chosen.end()) {
    return chosen->second;
  }
  const Value literal = resolve(table);
  const auto composite = composite_of(literal);
  m_field_is_omitted = false;
  if (!composite) {
    return nullptr;
  }
  const syntax::Node type = underlying(composite->type, literal.scope);
  const syntax::Node row_type = type.field(type.type() == "map_type" ? "value" : "element");
  Choice choice{.loop = loop};
  for (const syntax::Node& element : composite->elements) {
    const bool is_keyed = element.type() == "keyed_element";
    choice.rows.push_back({element,
                           {is_keyed ? element.field("key") : syntax::Node(), literal.scope},
                           {is_keyed ? element.field("value") : element, literal.scope, row_type}});
  }
  m_needed = std::move(choice);
  return nullptr;
}

Value Evaluator::field_of(const Value& record, std::string_view name) {
  m_field_is_omitted = false;
  const auto composite = composite_of(record);
  if (!composite) {
    return {};
  }
  std::optional<std::size_t> position;
  syntax::Node field_type;
  std::size_t count = 0;
  for (const syntax::Node& field :
       underlying(composite->type, record.scope).first_child().children()) {
    const auto names = field.fields("name");
    if (const auto own = std::ranges::find(names, name, &syntax::Node::text); own != names.end()) {
      position = count + (own - names.begin());
      field_type = field.field("type");
    }
    count += std::max<std::size_t>(names.size(), 1);  // An embedded field has no name.
  }
  const auto& elements = composite->elements;
  if (!elements.empty() && elements.front().type() != "keyed_element") {
    return position && *position < elements.size()
               ? Value{elements[*position], record.scope, field_type}
               : Value();
  }
  for (const syntax::Node& element : elements) {
    if (element.field("key").text() == name) {
      return {element.field("value"), record.scope, field_type};
    }
  }
  m_field_is_omitted = field_type.text() == "string";
  return {};
}

syntax::Node Evaluator::underlying(syntax::Node type, Scope scope) {
  while (--m_fuel > 0) {
    if (type.type() == "pointer_type") {
      type = type.first_child();
    } else if (type.type() == "generic_type") {
      type = type.field("type");
    } else if (type.type() == "type_identifier") {
      const Binding* binding = find(type.text(), scope);
      type = binding != nullptr && binding->role == Role::type ? binding->node : syntax::Node();
    } else {
      return type;
    }
  }
  return {};
}

}  // namespace assay::go
