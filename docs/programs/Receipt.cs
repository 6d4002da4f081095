// Ten neurons read the digits of a receipt. Run: mcs Receipt.cs && mono Receipt.exe [seed]
// The font and the recipe are from Ivo Gergov's receipt lesson at wannacode.

using System;
using System.Globalization;
using System.Linq;
using static System.Console;

static class Receipt
{
    static readonly string[] Glyphs =
    {
        ".###. ..#.. .###. ####. #..#. ##### .###. ##### .###. .###.",
        "#...# .##.. #...# ....# #..#. #.... #.... ....# #...# #...#",
        "#...# ..#.. ..##. .###. ##### ####. ####. ...#. .###. .####",
        "#...# ..#.. .#... ....# ...#. ....# #...# ..#.. #...# ....#",
        ".###. .###. ##### ####. ...#. ####. .###. ..#.. .###. .###.",
    };
    static readonly double[][] Font = Enumerable.Range(0, 10).Select(Glyph).ToArray();
    static readonly double[][] weights = new double[10][];
    static readonly double[] biases = new double[10];
    static long state; // An int would overflow.

    static double Random()
    {
        state = state * 48271 % 2147483647;
        return state / 2147483647.0;
    }

    static double[] Glyph(int d) =>
        Glyphs.SelectMany(row => row.Split(' ')[d]).Select(c => c == '#' ? 1.0 : 0.0).ToArray();

    static double[] Smudge(double[] image) => image.Select(pixel => Random() < 0.08 ? 1 - pixel : pixel).ToArray();

    static double[] Shift(double[] image) =>
        Enumerable.Range(0, 25).Select(i => i % 5 == 0 ? 0 : image[i - 1]).ToArray();

    // Image n shows the digit n % 10.
    static double[][] MakeData(int count) => Enumerable.Range(0, count).Select(n => Smudge(Font[n % 10])).ToArray();

    static double[] Sums(double[] image) =>
        weights.Select((row, d) => biases[d] + row.Zip(image, (w, pixel) => w * pixel).Sum()).ToArray();

    static double[] Probabilities(double[] image)
    {
        var sums = Sums(image);
        var largest = sums.Max();
        var powers = sums.Select(sum => Math.Exp(sum - largest)).ToArray();
        var total = powers.Sum();
        return powers.Select(power => power / total).ToArray();
    }

    static int Answer(double[] image)
    {
        var p = Probabilities(image);
        return Array.IndexOf(p, p.Max());
    }

    static void Learn(double[][] images, int[] batch)
    {
        // Ask about the whole batch before any weight moves.
        var answers = batch.Select(n => Probabilities(images[n])).ToArray();
        for (int k = 0; k < batch.Length; k++)
            for (int d = 0; d < 10; d++)
            {
                var step = 0.5 * (answers[k][d] - (d == batch[k] % 10 ? 1 : 0)) / batch.Length;
                biases[d] -= step;
                for (int i = 0; i < 25; i++) weights[d][i] -= step * images[batch[k]][i];
            }
    }

    static double Loss(double[][] images) =>
        images.Select((image, n) => -Math.Log(Probabilities(image)[n % 10])).Average();

    static string Score(double[][] images) =>
        $"{images.Where((image, n) => Answer(image) == n % 10).Count()}/{images.Length}";

    static string Percent(double p) => $"{100 * p,5:F1} %";

    static char Ink(double pixel) => pixel == 1 ? '#' : '.';

    static char Strength(double w) => w > 0.8 ? '#' : w > 0.25 ? '+' : w < -0.8 ? '=' : w < -0.25 ? '-' : '.';

    static void Draw(Func<double, char> symbol, params double[][] grids)
    {
        for (int start = 0; start < 25; start += 5)
            WriteLine(string.Join("  ", grids.Select(grid => string.Concat(grid.Skip(start).Take(5).Select(symbol)))));
    }

    static void Explain(double[] image)
    {
        Draw(Ink, image);
        WriteLine($"largest sum {Sums(image).Max():F2}");
        var p = Probabilities(image);
        for (int d = 0; d < 10; d++)
            WriteLine(($"{d} {Percent(p[d])} " + new string('#', (int)Math.Round(20 * p[d]))).TrimEnd());
        WriteLine($"answer {Answer(image)}");
    }

    static void Report(int digit, double[] image) =>
        WriteLine($"{digit} -> {Answer(image)} {Percent(Probabilities(image).Max())}");

    static void Main(string[] args)
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture; // A decimal point, wherever this runs.
        state = args.Length > 0 ? long.Parse(args[0]) : 7;
        if (state < 1 || state > 2147483646)
            throw new ArgumentException("The seed must be from 1 to 2147483646.");
        double[][] train = MakeData(60), test = MakeData(30);
        for (int d = 0; d < 10; d++)
            weights[d] = Enumerable.Range(0, 25).Select(i => (2 * Random() - 1) * 0.1).ToArray();

        WriteLine("Font");
        Draw(Ink, Font.Take(5).ToArray());
        WriteLine();
        Draw(Ink, Font.Skip(5).ToArray());
        WriteLine("\nTraining images 7, 17, 27");
        Draw(Ink, train[7], train[17], train[27]);
        WriteLine("\nMiddle column of the 7");
        WriteLine("2: " + string.Join(" ", Font[7].Where((pixel, i) => i % 5 == 2)));

        WriteLine("\nEpoch, loss, train, test");
        var order = Enumerable.Range(0, 60).ToArray();
        for (int epoch = 1; epoch <= 60; epoch++)
        {
            for (int i = 59; i > 0; i--)
            {
                int j = (int)(Random() * (i + 1)), held = order[i];
                order[i] = order[j];
                order[j] = held;
            }
            for (int start = 0; start < 60; start += 10) Learn(train, order.Skip(start).Take(10).ToArray());
            if (epoch % 10 == 0) WriteLine($"{epoch} {Loss(train):F3} {Score(train)} {Score(test)}");
        }

        WriteLine("\nTest image 17");
        Explain(test[17]);
        WriteLine("\nShifted 1");
        Explain(Shift(Font[1]));
        WriteLine("\nWeights of 0, 1, 7");
        Draw(Strength, weights[0], weights[1], weights[7]);
        WriteLine("\nShifted digits");
        for (int d = 0; d < 10; d++) Report(d, Shift(Font[d]));
        WriteLine("\nTest errors");
        for (int n = 0; n < 30; n++)
            if (Answer(test[n]) != n % 10) Report(n % 10, test[n]);

        WriteLine("\nTotal");
        var text = "";
        foreach (var clean in new[] { Font[1], Font[2], Font[9], Shift(Font[0]) })
        {
            var image = Smudge(clean);
            var p = Probabilities(image).Max();
            WriteLine($"{Answer(image)} {Percent(p)}" + (p < 0.9 ? " ?" : ""));
            text += p < 0.9 ? "?" : Answer(image).ToString();
        }
        WriteLine(text.Insert(text.Length - 2, ","));
    }
}
