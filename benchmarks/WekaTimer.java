import weka.classifiers.Classifier;
import weka.classifiers.meta.AdaBoostM1;
import weka.classifiers.meta.Bagging;
import weka.classifiers.trees.J48;
import weka.core.Instance;
import weka.core.Instances;

/** Arguments: a task, a training file and a test file. Prints seconds per tree, then the test error. */
public class WekaTimer {
    static final int SIZE = 5;

    static class Boosting extends AdaBoostM1 {
        int size() {
            return Math.max(1, m_NumIterationsPerformed);
        }
    }

    static Instances read(String path) throws Exception {
        Instances data = new Instances(new java.io.BufferedReader(new java.io.FileReader(path)));
        data.setClassIndex(data.numAttributes() - 1);
        return data;
    }

    static double error(Classifier model, Instances data) throws Exception {
        double wrong = 0;
        for (Instance row : data) wrong += model.classifyInstance(row) == row.classValue() ? 0 : 1;
        return wrong / data.numInstances();
    }

    public static void main(String[] arguments) throws Exception {
        String task = arguments[0];
        Instances train = read(arguments[1]), test = read(arguments[2]);
        Classifier model = new J48();
        if (!task.equals("tree")) {
            var ensemble = task.equals("boosting") ? new Boosting() : new Bagging();
            ensemble.setClassifier(model);
            ensemble.setNumIterations(SIZE);
            model = ensemble;
        }
        model.buildClassifier(train);
        double best = Double.MAX_VALUE, spent = 0;
        while (spent < 0.7) {
            long start = System.nanoTime();
            if (task.equals("prediction")) error(model, train);
            else model.buildClassifier(train);
            double seconds = (System.nanoTime() - start) / 1e9;
            best = Math.min(best, seconds);
            spent += seconds;
        }
        int size = task.equals("tree") ? 1 : model instanceof Boosting ? ((Boosting) model).size() : SIZE;
        int rows = task.equals("prediction") ? train.numInstances() : 1;
        System.out.println(best / size / rows + " " + error(model, test));
    }
}
