#include "base/linux/preload/probe.hpp"

#include <link.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include <array>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <cstring>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): they are not ours.
extern "C" void* __libc_malloc(std::size_t);
extern "C" void __libc_free(void*);
/// Every sanitizer's runtime has it.
extern "C" [[gnu::weak]] void __sanitizer_set_report_path(const char*);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace assay::preload {
namespace {

/// More takes longer to compare than the forks save.
constexpr std::size_t k_max_memory = std::size_t{64} << 20;

constexpr std::array k_harmless_calls{
    SYS_brk,          SYS_munmap,         SYS_mremap,      SYS_mprotect,
    SYS_futex,        SYS_getcwd,         SYS_getuid,      SYS_geteuid,
    SYS_getgid,       SYS_getegid,        SYS_uname,       SYS_sched_getaffinity,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_sigaltstack, SYS_exit_group};

/// In a page that the copies share with the program.
struct Findings {
  std::array<std::uint64_t, 2> digests;
  std::size_t count;
};

Findings* findings = nullptr;
const char* heap_start = nullptr;
bool is_copy = false;

struct Digest {
  std::uint64_t value = 0;
  std::size_t size = 0;

  void add(const char* start, std::size_t length) {
    size += length;
    if (size > k_max_memory) {
      _exit(1);
    }
    for (std::size_t at = 0; at + sizeof value <= length; at += sizeof value) {
      std::uint64_t word = 0;
      std::memcpy(&word, start + at, sizeof word);
      value = (value ^ word) * 0x9e3779b97f4a7c15;
      value ^= value >> 32;
    }
  }
};

int add_variables(dl_phdr_info* object, std::size_t /*size*/, void* digest) {
  for (int index = 0; index < object->dlpi_phnum; ++index) {
    const ElfW(Phdr)& segment = object->dlpi_phdr[index];
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
      const auto* start = reinterpret_cast<const char*>(object->dlpi_addr + segment.p_vaddr);
      static_cast<Digest*>(digest)->add(start, segment.p_memsz);
    }
  }
  return 0;
}

/// The clock is read through code of the kernel's in the process, with no system call.
bool forbid_the_clock() {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): as above.
  auto* header = reinterpret_cast<ElfW(Ehdr)*>(getauxval(AT_SYSINFO_EHDR));
  if (header == nullptr) {
    return true;
  }
  const auto* code =
      reinterpret_cast<ElfW(Phdr)*>(reinterpret_cast<char*>(header) + header->e_phoff);
  return mprotect(header, code->p_memsz, PROT_READ) == 0;
}

bool forbid_system_calls() {
  constexpr std::size_t k_flags = offsetof(seccomp_data, args) + 3 * sizeof(std::uint64_t);
  std::array<sock_filter, 2 * k_harmless_calls.size() + 7> rules{};
  std::size_t count = 0;
  rules[count++] = BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr));
  for (const auto call : k_harmless_calls) {
    rules[count++] = BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, static_cast<std::uint32_t>(call), 0, 1);
    rules[count++] = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
  }
  // Only private memory, since the forks would have any other in common.
  rules[count++] = BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 0, 4);
  rules[count++] = BPF_STMT(BPF_LD | BPF_W | BPF_ABS, k_flags);
  rules[count++] = BPF_STMT(BPF_ALU | BPF_AND | BPF_K, MAP_TYPE | MAP_ANONYMOUS);
  rules[count++] = BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, MAP_PRIVATE | MAP_ANONYMOUS, 0, 1);
  rules[count++] = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
  rules[count++] = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP);
  const sock_fprog filter{static_cast<unsigned short>(count), rules.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

void become_probe() {
  is_copy = true;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // A handler keeps the kernel from logging a crash and dumping a core.
  for (const int fault : {SIGSYS, SIGSEGV, SIGABRT}) {
    signal(fault, [](int) { _exit(1); });
  }
  if (!forbid_the_clock() || !forbid_system_calls()) {
    _exit(1);
  }
}

/// Returns in the copy too. The C library's `fork` would leave the copy's id in its memory.
[[gnu::noinline]] void run_probe() {
  const auto copy = static_cast<pid_t>(syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0));
  if (copy == 0) {
    become_probe();
  } else if (copy > 0) {
    waitpid(copy, nullptr, 0);
  }
}

/// What an earlier call left there would reach the heap in the padding of structures.
[[gnu::noinline]] void clear_stack() {
  std::array<char, std::size_t{32} << 10> below;
  explicit_bzero(below.data(), below.size());
}

}  // namespace

bool initialisers_can_be_shared(char** argv) {
  void* page =
      mmap(nullptr, sizeof(Findings), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (__sanitizer_set_report_path != nullptr || page == MAP_FAILED) {
    return false;
  }
  findings = static_cast<Findings*>(page);
  heap_start = static_cast<const char*>(sbrk(0));
  // The allocator draws a random key at its first use.
  __libc_free(__libc_malloc(1));
  for (std::size_t round = 0; round < 2 && findings->count == round; ++round) {
    run_probe();
    if (is_copy) {
      // An initialiser that keeps an argument would keep it for every fork.
      for (char** word = argv + 1; round == 1 && *word != nullptr; ++word) {
        *word += std::strlen(*word);
      }
      clear_stack();
      return false;
    }
  }
  return findings->count == 2 && findings->digests[0] == findings->digests[1];
}

bool is_probe() {
  return is_copy;
}

void end_probe() {
  Digest digest;
  dl_iterate_phdr(add_variables, &digest);
  digest.add(heap_start, static_cast<const char*>(sbrk(0)) - heap_start);
  findings->digests[findings->count++] = digest.value;
  _exit(0);
}

}  // namespace assay::preload
