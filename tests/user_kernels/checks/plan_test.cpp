#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "base/error.h"
#include "user_kernels/checks/support.h"

namespace belay::test {
namespace {

using checks::KernelPlan;
using Fields = std::vector<checks::ParameterField>;

KernelPlan plan_for(std::string_view body, std::string_view declarations = "") {
  return plan_named(checks::rewrite(module_with(body, declarations)), "k");
}

// Of the address that `body` leaves in %d1.
Fields fields_after(const std::string& body) {
  return plan_for(body + "ld.global.u32 %r0, [%d1];").sites.back().fields;
}

TEST(Tracing, FollowsAnAddressToItsParameter) {
  EXPECT_EQ(fields_after("add.s64 %d1, %n, %b;"), (Fields{{1, 0}}));
  EXPECT_EQ(fields_after("mov.b64 %d1, %a; again: add.s64 %d1, %d1, 4; @%p bra again;"), (Fields{{0, 0}}));
  EXPECT_EQ(fields_after("and.b64 %d1, %a, -16;"), (Fields{{0, 0}}));
}

TEST(Tracing, KeepsEveryParameterThatMayBeChosen) {
  EXPECT_EQ(fields_after("selp.b64 %d1, %a, %b, %p;"), (Fields{{0, 0}, {1, 0}}));
}

TEST(Tracing, LeavesADoubtfulAddressToTheLookUp) {
  EXPECT_EQ(fields_after("sub.s64 %d2, %b, %a; add.s64 %d1, %a, %d2;"), Fields{});
  EXPECT_EQ(fields_after("ld.global.u64 %d2, [%a]; add.s64 %d1, %d2, %n;"), Fields{});
  EXPECT_EQ(fields_after("ld.global.u64 %d2, [%a]; selp.b64 %d1, %d2, %b, %p;"), Fields{});
}

TEST(Plan, DescribesEachAccess) {
  const KernelPlan plan = plan_for("ld.global.nc.v4.u32 {%r0, %r1, %r2, %r3}, [%a]; red.add.u64 [%b], 1;");
  ASSERT_EQ(plan.checked_accesses, 2U);
  EXPECT_EQ(plan.sites[0].bytes, 16U);
  EXPECT_EQ(plan.sites[0].space, checks::Space::kGlobal);
  EXPECT_EQ(plan.sites[1].action, checks::Action::kAtomic);
  EXPECT_FALSE(plan.looks_up);
}

TEST(Plan, ListsAnUnknownInstruction) {
  const KernelPlan plan = plan_for("teleport.b32 %r0, %r1;");
  ASSERT_EQ(plan.gaps.size(), 1U);
  EXPECT_EQ(plan.gaps[0].what, "the instruction teleport.b32");
  EXPECT_EQ(plan.gaps[0].source.line, 12U);
}

TEST(Plan, ListsOnlyTheGapsThatTheKernelCanReach) {
  const std::string functions =
      ".extern .func outside(); .func inner() { call outside; } .func outer() { call inner; }";
  EXPECT_TRUE(plan_for("", functions).gaps.empty());
  EXPECT_EQ(plan_for("call outer;", functions).gaps.at(0).what, "a call of the external function outside");
  EXPECT_EQ(plan_for("mov.u64 %d1, outer; any: .callprototype _(); call %d1, (), any;", functions).gaps.size(), 1U);
}

TEST(Plan, SaysWhatALaunchNeeds) {
  const checks::Rewritten rewritten = checks::rewrite(ptx_of("right"));
  EXPECT_TRUE(plan_named(rewritten, "device_heap").allocates);
  EXPECT_TRUE(plan_named(rewritten, "recursion").is_recursive);
  EXPECT_FALSE(plan_named(rewritten, "calls").allocates);
  EXPECT_FALSE(plan_named(rewritten, "calls").is_recursive);
  EXPECT_EQ(plan_named(rewritten, "struct_of_pointers").sites.back().fields, (Fields{{0, 16}}));
}

TEST(Plan, PlacesAnInlinedAccessOnTheUsersLine) {
  const checks::SourceLine source = plan_named(checks::rewrite(ptx_of("wrong")), "atomic_overrun").sites.at(0).source;
  const std::string text = read_file("kernels/wrong.cu");
  const std::string before = text.substr(0, text.find("// atomic_overrun:"));
  EXPECT_TRUE(source.file.ends_with("wrong.cu"));
  EXPECT_EQ(source.line, 1 + std::ranges::count(before, '\n'));
}

TEST(Plan, PlacesAnAccessOnTheUsersLineInADebugBuildToo) {
  const std::string files = ".file 1 \"mine.cu\" .file 2 \"/cuda/include/cooperative_groups.h\"";
  EXPECT_EQ(plan_for(".loc 1 7 1 .loc 2 900 1 st.u32 [%a], 0;", files).sites.at(0).source.line, 7U);
  const std::string earlier = " .func earlier() { .loc 1 7 1 ret; }";
  EXPECT_TRUE(plan_for(".loc 2 900 1 st.u32 [%a], 0;", files + earlier).sites.at(0).is_in_toolkit);
}

TEST(Plan, NeverPassesAnUncheckedKernelOffAsChecked) {
  const checks::Rewritten rewritten = checks::rewrite(ptx_of("unchecked"));
  ASSERT_EQ(rewritten.kernels.size(), 3U);
  for (const auto& [plan, proved] : rewritten.kernels) {
    EXPECT_EQ(plan.gaps.size(), 1U) << plan.name;
  }
}

TEST(Rewrite, PollsOnlyInLoopsThatMayWait) {
  const auto polls = [](const std::string& body) {
    return checks::rewrite(module_with("again:" + body + "@%p bra again;")).ptx.find("add.u32 %belay$polls") !=
           std::string::npos;
  };
  EXPECT_TRUE(polls("ld.volatile.global.u32 %r0, [%a];"));
  EXPECT_TRUE(polls("atom.global.exch.b32 %r0, [%a], 1; setp.eq.u32 %p, %r0, 1;"));
  EXPECT_FALSE(polls("atom.global.add.u32 %r0, [%a], 1;"));
  EXPECT_FALSE(polls("ld.global.u32 %r0, [%a];"));
}

TEST(Rewrite, RefusesItsOwnOutput) { EXPECT_THROW(checks::rewrite(checks::rewrite(module_with("")).ptx), Error); }

}  // namespace
}  // namespace belay::test
