#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

using Environment = std::map<std::string, std::string, std::less<>>;

Environment own_environment();
/// A variable's value; empty if it is not set.
std::string value_of(const Environment& environment, std::string_view name);
/// Whether a variable only tells one terminal, login or call of assay from another.
bool is_incidental_variable(std::string_view name);
/// The absolute path of a program on the environment's PATH.
std::optional<std::string> find_program(std::string_view name, const Environment& environment);
std::string temporary_folder(const Environment& environment);
/// Where programs keep what they can fetch again.
std::string user_cache_folder(const Environment& environment);
int own_process();
unsigned own_user();

bool is_running(int process);
/// As Node names them: "linux-x64".
std::string platform_name();
/// 128 random bits in hexadecimal, fit for a secret.
std::string random_token();
/// The processors that this process may use.
int processor_count();

}  // namespace assay
