// Ten neurons read the digits of a receipt. Run: java Receipt.java [seed]
// The font and the recipe are from Ivo Gergov's receipt lesson at wannacode.

import static java.lang.System.out;
import static java.util.stream.Collectors.joining;
import static java.util.stream.IntStream.range;

import java.util.*;
import java.util.function.DoubleFunction;

public class Receipt {
    static final String[] GLYPHS = {
        ".###. ..#.. .###. ####. #..#. ##### .###. ##### .###. .###.",
        "#...# .##.. #...# ....# #..#. #.... #.... ....# #...# #...#",
        "#...# ..#.. ..##. .###. ##### ####. ####. ...#. .###. .####",
        "#...# ..#.. .#... ....# ...#. ....# #...# ..#.. #...# ....#",
        ".###. .###. ##### ####. ...#. ####. .###. ..#.. .###. .###.",
    };
    static final double[][] FONT = range(0, 10).mapToObj(Receipt::glyph).toArray(double[][]::new);
    static final double[][] weights = new double[10][25];
    static final double[] biases = new double[10];
    static long state; // An int would overflow.

    static double random() {
        state = state * 48271 % 2147483647;
        return state / 2147483647.0;
    }

    static double[] glyph(int d) {
        return range(0, 25).mapToDouble(i -> GLYPHS[i / 5].charAt(6 * d + i % 5) == '#' ? 1 : 0).toArray();
    }

    static double[] smudge(double[] image) {
        return Arrays.stream(image).map(pixel -> random() < 0.08 ? 1 - pixel : pixel).toArray();
    }

    static double[] shift(double[] image) {
        return range(0, 25).mapToDouble(i -> i % 5 == 0 ? 0 : image[i - 1]).toArray();
    }

    // Image n shows the digit n % 10.
    static double[][] makeData(int count) {
        return range(0, count).mapToObj(n -> smudge(FONT[n % 10])).toArray(double[][]::new);
    }

    static double max(double[] values) {
        return Arrays.stream(values).max().orElseThrow();
    }

    static double[] sums(double[] image) {
        double[] sums = biases.clone();
        for (int d = 0; d < 10; d++)
            for (int i = 0; i < 25; i++) sums[d] += weights[d][i] * image[i];
        return sums;
    }

    static double[] probabilities(double[] image) {
        double[] sums = sums(image);
        double largest = max(sums);
        double[] powers = Arrays.stream(sums).map(sum -> Math.exp(sum - largest)).toArray();
        double total = Arrays.stream(powers).sum();
        return Arrays.stream(powers).map(power -> power / total).toArray();
    }

    static int read(double[] image) {
        double[] p = probabilities(image);
        return range(0, 10).reduce((best, d) -> p[d] > p[best] ? d : best).orElseThrow();
    }

    static void learn(double[][] images, List<Integer> batch) {
        // Ask about the whole batch before any weight moves.
        double[][] answers = batch.stream().map(n -> probabilities(images[n])).toArray(double[][]::new);
        for (int k = 0; k < batch.size(); k++) {
            int n = batch.get(k);
            for (int d = 0; d < 10; d++) {
                double step = 0.5 * (answers[k][d] - (d == n % 10 ? 1 : 0)) / batch.size();
                biases[d] -= step;
                for (int i = 0; i < 25; i++) weights[d][i] -= step * images[n][i];
            }
        }
    }

    static double loss(double[][] images) {
        return range(0, images.length).mapToDouble(n -> -Math.log(probabilities(images[n])[n % 10]))
            .average().orElseThrow();
    }

    static String score(double[][] images) {
        return range(0, images.length).filter(n -> read(images[n]) == n % 10).count() + "/" + images.length;
    }

    static String percent(double p) {
        return String.format("%5.1f %%", 100 * p);
    }

    static String ink(double pixel) {
        return pixel == 1 ? "#" : ".";
    }

    static String strength(double w) {
        return w > 0.8 ? "#" : w > 0.25 ? "+" : w < -0.8 ? "=" : w < -0.25 ? "-" : ".";
    }

    static void draw(DoubleFunction<String> symbol, double[]... grids) {
        for (int start = 0; start < 25; start += 5) {
            var line = new StringJoiner("  ");
            for (double[] grid : grids)
                line.add(Arrays.stream(grid, start, start + 5).mapToObj(symbol).collect(joining()));
            out.println(line);
        }
    }

    static void explain(double[] image) {
        draw(Receipt::ink, image);
        out.printf("largest sum %.2f%n", max(sums(image)));
        double[] p = probabilities(image);
        for (int d = 0; d < 10; d++)
            out.println((d + " " + percent(p[d]) + " " + "#".repeat((int) Math.round(20 * p[d]))).strip());
        out.println("answer " + read(image));
    }

    static void report(int digit, double[] image) {
        out.println(digit + " -> " + read(image) + " " + percent(max(probabilities(image))));
    }

    public static void main(String[] args) {
        Locale.setDefault(Locale.ROOT); // A decimal point, wherever this runs.
        state = args.length > 0 ? Long.parseLong(args[0]) : 7;
        if (state < 1 || state > 2147483646)
            throw new IllegalArgumentException("The seed must be from 1 to 2147483646.");
        double[][] train = makeData(60), test = makeData(30);
        for (double[] row : weights) Arrays.setAll(row, i -> (2 * random() - 1) * 0.1);

        out.println("Font");
        draw(Receipt::ink, Arrays.copyOfRange(FONT, 0, 5));
        out.println();
        draw(Receipt::ink, Arrays.copyOfRange(FONT, 5, 10));
        out.printf("%nTraining images 7, 17, 27%n");
        draw(Receipt::ink, train[7], train[17], train[27]);
        out.printf("%nMiddle column of the 7%n2:");
        for (int i = 2; i < 25; i += 5) out.printf(" %.0f", FONT[7][i]);

        out.printf("%n%nEpoch, loss, train, test%n");
        var order = new ArrayList<>(range(0, 60).boxed().toList());
        for (int epoch = 1; epoch <= 60; epoch++) {
            for (int i = 59; i > 0; i--) Collections.swap(order, i, (int) (random() * (i + 1)));
            for (int start = 0; start < 60; start += 10) learn(train, order.subList(start, start + 10));
            if (epoch % 10 == 0) out.printf("%d %.3f %s %s%n", epoch, loss(train), score(train), score(test));
        }

        out.printf("%nTest image 17%n");
        explain(test[17]);
        out.printf("%nShifted 1%n");
        explain(shift(FONT[1]));
        out.printf("%nWeights of 0, 1, 7%n");
        draw(Receipt::strength, weights[0], weights[1], weights[7]);
        out.printf("%nShifted digits%n");
        for (int d = 0; d < 10; d++) report(d, shift(FONT[d]));
        out.printf("%nTest errors%n");
        for (int n = 0; n < 30; n++)
            if (read(test[n]) != n % 10) report(n % 10, test[n]);

        out.printf("%nTotal%n");
        var text = new StringBuilder();
        for (double[] clean : List.of(FONT[1], FONT[2], FONT[9], shift(FONT[0]))) {
            double[] image = smudge(clean);
            double p = max(probabilities(image));
            out.println(read(image) + " " + percent(p) + (p < 0.9 ? " ?" : ""));
            text.append(p < 0.9 ? "?" : String.valueOf(read(image)));
        }
        out.println(text.insert(text.length() - 2, ','));
    }
}
