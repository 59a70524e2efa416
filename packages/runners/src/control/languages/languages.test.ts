// Which assertions are falsified, and how. One that may not run, or whose failure may be meant, has to be left alone.
import { expect, test } from "vitest";
import { Suite } from "../suite.ts";

/** Each assertion of the file as it stands in a copy, with # for each new number or word. */
async function falsified(path: string, text: string) {
  const suite = new Suite({ paths: [path], read: async () => new Map([[path, text]]) });
  const old = new Set([...text.match(/\w+/g), "as", "any", "bool", "true", "assert_eq", "0", "interface"]);
  return (await suite.testsIn([path])).flatMap((test) =>
    test.assertions.map((assertion) => {
      const copy = suite.copy([{ test, assertion }]).get(path);
      const written = copy.slice(assertion.from, assertion.to + copy.length - text.length);
      return written.replace(/\w+/g, (word) => (old.has(word) ? word : "#")).replace(/;$/, "");
    }),
  );
}

const js = (body: string, head = 'test("it", async (t) => {') =>
  falsified("a.test.js", `const assert = require("node:assert");\n${head}\n${body}\n});`);
const py = (body: string, head = "def test_it(self):") =>
  falsified("test_a.py", `${head}\n${body.replace(/^/gm, "    ")}\n`);
const go = (body: string) =>
  falsified(
    "a_test.go",
    `package a\nimport "github.com/stretchr/testify/assert"\nfunc TestIt(t *testing.T) {\n${body}\n}\n`,
  );
const rust = (body: string, attribute = "") => falsified("a.rs", `#[test]\n${attribute}\nfn it() {\n${body}\n}\n`);

test.each([
  ["assert.equal(f(1), 5)", "assert.equal(f(1), #)"],
  ["assert.equal(5, f(1))", "assert.equal(#, f(1))"],
  ["assert.ok(f(1) === 5)", "assert.ok(f(1) === #)"],
  ["assert(f(1) || g())", "assert((f(1) || g()) === #)"],
  ['t.assert.deepEqual(f(), { a: 1, b: ["text"] })', 't.assert.deepEqual(f(), { a: #, b: ["#"] })'],
  ["assert.throws(f, /^bad/)", "assert.throws(f, /^#/)"],
  ["await expect(f()).resolves.toBe(g())", "await expect(f()).resolves.toBe(#)"],
  ['expect(f).toThrow("bad")', 'expect(f).toThrow("#")'],
  ["expect(f()).to.deep.equal([1])", "expect(f()).to.deep.equal([#])"],
  ["f().should.equal(1)", "f().should.equal(#)"],
  ["for (const n of [1, 2]) expect(f(n)).toBe(n)", "expect(f(n)).toBe(#)"],
])("JavaScript: %s is falsified", async (body, copy) => {
  expect(await js(body)).toEqual([copy]);
});

test.each([
  "if (windows) assert.equal(f(), 1)",
  "if (windows) return; assert.equal(f(), 1)",
  "if (windows) t.skip(); assert.equal(f(), 1)",
  "try { assert.equal(f(), 1) } catch {}",
  "assert.throws(() => assert.equal(f(), 1))",
  'assert.throws(f, "only a message")',
  "assert.rejects(f(), /bad/)",
  "expect(f()).resolves.toBe(1)",
  "expect(f()).not.toBe(1)",
  "expect(f()).toMatchSnapshot()",
  "expect(f()).toMatchInlineSnapshot(`1`)",
  "expect(f()).toMatch(/a|b/)",
  "expect(anyNumber()).toEqual(1)",
  "for (const n of f()) assert.equal(n, 1)",
  "rows.forEach((n) => assert.equal(n, 1))",
  "setTimeout(() => assert.equal(f(), 1))",
  "assert.equal = () => {}; assert.equal(f(), 1)",
  "const expect = mine; expect(f()).toBe(1)",
  "assert.equal(read(__filename), 1)",
])("JavaScript: %s is left alone", async (body) => {
  expect(await js(body)).toEqual([]);
});

test.each([
  'test.failing("it", () => {',
  'test.fails("it", () => {',
  'test("it", { fails: true }, () => {',
  'test("it", (done) => { done();',
  'const it = require("./known-failures.js"); it("it", () => {',
  'test("it", function* () {',
])("JavaScript: nothing is falsified after %s", async (head) => {
  expect(await js("assert.equal(f(), 1)", head)).toEqual([]);
});

test("TypeScript is read with a BOM and CRLF, and its copy still has the right types", async () => {
  const text =
    '\uFEFFimport { expect, it } from "vitest";\r\nit.each<number>([1])("%s", (n: number) => {\r\n  expect(f(n)!).toBe(n);\r\n});';
  expect(await falsified("a.test.ts", text)).toEqual(["expect(f(n)!).toBe((# as any))"]);
});

test.each([
  ["assert f(1) == 5", "assert f(1) == #"],
  ['assert f() == {"a": 1, "b": ("text", 2)}, "why"', 'assert f() == {"a": #, "b": ("#", #)}, "why"'],
  ["assert f() == pytest.approx(5)", "assert f() == pytest.approx(#)"],
  ["assert f() != 5", "assert bool(f() != 5) == #"],
  ["assert not f() == 5", "assert bool(not f() == 5) == #"],
  ["assert g() or f() == 5", "assert bool(g() or f() == 5) == #"],
  ["assert g() or h() and f() == 5", "assert bool(g() or h() and f() == 5) == #"],
  ["assert g() if h() else f() == 5", "assert bool(g() if h() else f() == 5) == #"],
  ["assert g() and f() == 5", "assert g() and f() == #"],
  ["self.assertEqual(5, f())", "self.assertEqual(#, f())"],
  ["with pytest.raises(E):\n    assert g()\nassert f() == 5", "assert f() == #"],
])("Python: %s is falsified", async (body, copy) => {
  expect(await py(body)).toEqual([copy]);
});

test.each([
  "if WINDOWS:\n    assert f() == 1",
  "if WINDOWS:\n    return\nassert f() == 1",
  "try:\n    assert f() == 1\nexcept AssertionError:\n    pass",
  "with suppress(AssertionError):\n    assert f() == 1",
  "for n in f():\n    assert n == 1",
  "def later():\n    assert f() == 1",
  "assert mock.ANY == 1",
  "assert Between(1, 99) == 5",
  "assert snapshot == f()",
  "assert approx(5, abs=500) == 5",
  "yield\nassert f() == 1",
])("Python: %s is left alone", async (body) => {
  expect(await py(body)).toEqual([]);
});

test.each(["@pytest.mark.xfail", "@pytest.mark.raises(exception=E)", "@unittest.expectedFailure", "@mine"])(
  "Python: nothing is falsified under %s",
  async (decorator) => {
    expect(await py("assert f() == 1", `${decorator}\ndef test_it():`)).toEqual([]);
  },
);

test("Go's checks are falsified where they are sure to run", async () => {
  expect(await go('if n := f(); n != 5 { t.Fatal("no") }\nif bad() { t.Error() }\nassert.Equal(t, want, f())')).toEqual(
    [
      'if n := f(); n != # { t.Fatal("no") }',
      "if bad() || true { t.Error() }",
      "assert.Equal(t, []interface{}{want}, f())",
    ],
  );
  expect(await go("if f() != 5 { t.Log() }\nif short { return }\nif f() != 5 { t.Error() }")).toEqual([]);
});

test.each([
  ['t.Run(name, func(t *testing.T) { assert.Equal(t, 5, f()); t.Log("x") })', ["TestIt/a", "TestIt/a/b"]],
  ["t.Run(name, func(t *testing.T) { runSuite(t, s); if s.Len() != 0 { t.Error() } })", ["TestIt/a"]],
  ["t.Run(name, func(t *testing.T) { harness{t: t}.all(); if s.Len() != 0 { t.Error() } })", ["TestIt/a"]],
  ["t.Run(name, func(u *testing.T) { runSuite(t, s); if s.Len() != 0 { u.Error() } })", ["TestIt"]],
  ["runSuite(t, s)\nt.Run(name, func(t *testing.T) { if s.Len() != 0 { t.Error() } })", ["TestIt"]],
])("in Go, %s speaks for no case that a helper may have started", async (body, claimed) => {
  const text = `package a\nfunc TestIt(t *testing.T) {\n${body}\n}\n`;
  const suite = new Suite({ paths: ["a_test.go"], read: async () => new Map([["a_test.go", text]]) });
  const [{ fit }] = await suite.testsIn(["a_test.go"]);
  expect(["TestIt", "TestIt/a", "TestIt/a/b"].filter((name) => fit({ name, id: name }) > 0)).toEqual(claimed);
});

test("Rust's assertions are falsified, unless the test is meant to panic", async () => {
  expect(await rust("assert_eq!(f(), Some(5));\nassert!(g());")).toEqual([
    "assert_eq!(f(), Some(#))",
    "{ assert!(g()); assert_eq!(0, #); }",
  ]);
  expect(await rust("assert_eq!(f(), 5);", "#[should_panic]")).toEqual([]);
  expect(await rust("skip_on_windows!();\nassert_eq!(f(), 5);")).toEqual([]);
});

test("a file that cannot be parsed has nothing to falsify", async () => {
  expect(await js("assert.equal(f(), 1); }}} (")).toEqual([]);
  expect(await js(`assert.equal(${"[".repeat(50_000)}${"]".repeat(50_000)}, 1)`)).toEqual([]);
  expect(await py("assert f() == 1\n)(")).toEqual([]);
});
