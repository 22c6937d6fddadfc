#include "core/features/method.hpp"
#include "core/select/selection.hpp"

namespace lbpw {

// Each is defined in the method's own file.
Method autoMethod();
Method selectorMethod(Selector selector);
Method customStructureMethod();
Method centristMethod();
Method lbpMethod();
Method ltpMethod();
Method lqpMethod();
Method wldMethod();
Method lbpTopMethod();
Method vlbpMethod();
Method lbpRiu2Method();
Method lbpHfMethod();
Method dlbpMethod();
Method olbpMethod();
Method clbpMethod();
Method rbmLbpMethod();

const std::vector<Method>& allMethods() {
  static const std::vector<Method> methods = [] {
    std::vector<Method> all;
    for (const SelectorInfo& info : allSelectors()) all.push_back(selectorMethod(info.selector));
    all.push_back(autoMethod());
    all.push_back(customStructureMethod());
    all.push_back(centristMethod());
    all.push_back(lbpMethod());
    all.push_back(ltpMethod());
    all.push_back(lqpMethod());
    all.push_back(wldMethod());
    all.push_back(lbpTopMethod());
    all.push_back(vlbpMethod());
    all.push_back(lbpRiu2Method());
    all.push_back(lbpHfMethod());
    all.push_back(dlbpMethod());
    all.push_back(olbpMethod());
    all.push_back(clbpMethod());
    all.push_back(rbmLbpMethod());
    return all;
  }();
  return methods;
}

}  // namespace lbpw
