// Runs the code that `ahem tmux send` has left beside this file, in Node's REPL and between marks.
module.exports = async () => {
  const mark = (text) => process.stdout.write(`\x1b]7778;${__dirname.split("-").pop()};${text}\x07`);
  const code = require("fs").readFileSync(`${__dirname}/job`, "utf8");
  // The REPL prints this call's value and its prompt first.
  await new Promise((resolve) => setImmediate(resolve));
  mark("S");
  try {
    const value = await require("vm").runInThisContext(code, { filename: "sent", breakOnSigint: true });
    if (value !== undefined) console.log(require("util").inspect(value));
    mark("R0");
  } catch (error) {
    console.log(String(error));
    mark("R1");
  }
};
