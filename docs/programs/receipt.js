// Ten neurons read the digits of a receipt. Run: deno run receipt.js [seed]
// The font and the recipe are from Ivo Gergov's receipt lesson at wannacode.

const args = typeof process === "undefined" ? [] : process.argv.slice(2);
let state = Number(args[0] ?? 7);
if (!Number.isInteger(state) || state < 1 || state > 2147483646) {
  throw new RangeError("The seed must be from 1 to 2147483646.");
}

function random() {
  state = state * 48271 % 2147483647; // Below 2 ** 53, so a double holds it exactly.
  return state / 2147483647;
}

const range = (length) => Array.from({ length }, (_, i) => i);
const sum = (values) => values.reduce((a, b) => a + b);

const GLYPHS = [
  ".###. ..#.. .###. ####. #..#. ##### .###. ##### .###. .###.",
  "#...# .##.. #...# ....# #..#. #.... #.... ....# #...# #...#",
  "#...# ..#.. ..##. .###. ##### ####. ####. ...#. .###. .####",
  "#...# ..#.. .#... ....# ...#. ....# #...# ..#.. #...# ....#",
  ".###. .###. ##### ####. ...#. ####. .###. ..#.. .###. .###.",
];
const FONT = range(10).map((d) =>
  GLYPHS.flatMap((row) => [...row.split(" ")[d]].map((char) => Number(char === "#")))
);

const smudge = (image) => image.map((pixel) => random() < 0.08 ? 1 - pixel : pixel);
const shift = (image) => image.map((_, i) => i % 5 ? image[i - 1] : 0);

// Image n shows the digit n % 10.
const trainImages = range(60).map((n) => smudge(FONT[n % 10]));
const testImages = range(30).map((n) => smudge(FONT[n % 10]));
const weights = range(10).map(() => range(25).map(() => (2 * random() - 1) * 0.1));
const biases = Array(10).fill(0);

function sums(image) {
  return weights.map((row, d) => row.reduce((total, w, i) => total + w * image[i], biases[d]));
}

function probabilities(image) {
  const values = sums(image), largest = Math.max(...values);
  const powers = values.map((value) => Math.exp(value - largest)), total = sum(powers);
  return powers.map((power) => power / total);
}

function read(image) {
  const all = probabilities(image), p = Math.max(...all);
  return { answer: all.indexOf(p), p };
}

function learn(batch) {
  // Ask about the whole batch before any weight moves.
  const answers = batch.map((n) => probabilities(trainImages[n]));
  batch.forEach((n, k) => {
    for (let d = 0; d < 10; d++) {
      const step = 0.5 * (answers[k][d] - Number(d === n % 10)) / batch.length;
      biases[d] -= step;
      for (let i = 0; i < 25; i++) weights[d][i] -= step * trainImages[n][i];
    }
  });
}

const loss = (images) => -sum(images.map((image, n) => Math.log(probabilities(image)[n % 10]))) / images.length;
const score = (images) => `${images.filter((image, n) => read(image).answer === n % 10).length}/${images.length}`;
const percent = (p) => `${(100 * p).toFixed(1).padStart(5)} %`;
const ink = (pixel) => pixel ? "#" : ".";
const strength = (w) => w > 0.8 ? "#" : w > 0.25 ? "+" : w < -0.8 ? "=" : w < -0.25 ? "-" : ".";

function draw(symbol, ...grids) {
  for (let start = 0; start < 25; start += 5) {
    console.log(grids.map((grid) => grid.slice(start, start + 5).map(symbol).join("")).join("  "));
  }
}

function explain(image) {
  draw(ink, image);
  console.log(`largest sum ${Math.max(...sums(image)).toFixed(2)}`);
  probabilities(image).forEach((p, d) => {
    console.log(`${d} ${percent(p)} ${"#".repeat(Math.round(20 * p))}`.trimEnd());
  });
  console.log(`answer ${read(image).answer}`);
}

function report(digit, image) {
  const { answer, p } = read(image);
  console.log(`${digit} -> ${answer} ${percent(p)}`);
}

console.log("Font");
draw(ink, ...FONT.slice(0, 5));
console.log("");
draw(ink, ...FONT.slice(5));
console.log("\nTraining images 7, 17, 27");
draw(ink, trainImages[7], trainImages[17], trainImages[27]);
console.log("\nMiddle column of the 7");
console.log(`2: ${FONT[7].filter((_, i) => i % 5 === 2).join(" ")}`);

console.log("\nEpoch, loss, train, test");
const order = range(60);
for (let epoch = 1; epoch <= 60; epoch++) {
  for (let i = 59; i > 0; i--) {
    const j = Math.floor(random() * (i + 1));
    [order[i], order[j]] = [order[j], order[i]];
  }
  for (let start = 0; start < 60; start += 10) learn(order.slice(start, start + 10));
  if (epoch % 10 === 0) {
    console.log(`${epoch} ${loss(trainImages).toFixed(3)} ${score(trainImages)} ${score(testImages)}`);
  }
}

console.log("\nTest image 17");
explain(testImages[17]);
console.log("\nShifted 1");
explain(shift(FONT[1]));
console.log("\nWeights of 0, 1, 7");
draw(strength, weights[0], weights[1], weights[7]);
console.log("\nShifted digits");
FONT.forEach((image, d) => report(d, shift(image)));
console.log("\nTest errors");
testImages.forEach((image, n) => {
  if (read(image).answer !== n % 10) report(n % 10, image);
});

console.log("\nTotal");
let text = "";
for (const clean of [FONT[1], FONT[2], FONT[9], shift(FONT[0])]) {
  const { answer, p } = read(smudge(clean));
  console.log(`${answer} ${percent(p)}${p < 0.9 ? " ?" : ""}`);
  text += p < 0.9 ? "?" : answer;
}
console.log(`${text.slice(0, -2)},${text.slice(-2)}`);
